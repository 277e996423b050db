#!/bin/bash
# usage: tests/system/source.sh, as root
# In a clean Debian 12 root, a git clone and then the release tarball are built, installed and run.
set -euo pipefail

try_installed() {
    local examples=/usr/local/share/doc/motiond/etc/examples daemon flags
    cd "$(mktemp -d)"
    motiond serve --listen 127.0.0.1:0 2>log &
    daemon=$!
    until url=$(grep -so 'http://[^,]*' log); do
        kill -0 "$daemon"
        sleep 0.1
    done
    curl -sS --noproxy '*' "$url/v1/fleets/default/decisions" -d @$examples/decision.json |
        grep -o '"status":"moving"'
    curl -sS --noproxy '*' "$url/v1/plans" -d @$examples/plan.json | grep -o '"duration":[0-9.]*'
    kill "$daemon"
    wait "$daemon"
    ldconfig
    read -ra flags < <(pkg-config --cflags --libs motiond)
    cc -o example $examples/library.c "${flags[@]}"
    ./example
}

if [ "${1:-}" = --inside ]; then
    exec 2>&1
    git clone -q file:///proof/motiond.git /clone
    MOTIOND_LISTEN=127.0.0.1:0 /clone/bootstrap run >/dev/null
    make -s -C /clone/build install >/dev/null
    try_installed
    make -s -C /clone/build uninstall >/dev/null
    [ -z "$(find /usr/local -name '*motiond*' ! -type d)" ]
    echo 'The clone passed.'

    apt-get purge -y -qq autoconf automake >/dev/null
    tar -xzf /proof/motiond-*.tar.gz -C /
    cd /motiond-*/
    ./configure --quiet
    make -s -j"$(nproc)" install >/dev/null
    try_installed
    echo 'The tarball passed.'
    exit
fi

cd "$(dirname "$0")/../.."
./bootstrap install system
./bootstrap build
make -s -C build dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/proof"
git clone -q --bare . "$work/proof/motiond.git"
cp build/motiond-*.tar.gz tests/system/source.sh "$work/proof"
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
mmdebstrap --variant=apt --include=git --format=null --customize-hook="copy-in $work/proof /" \
    --customize-hook='chroot "$1" /proof/source.sh --inside' bookworm
