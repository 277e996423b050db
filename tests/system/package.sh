#!/bin/bash
# usage: tests/system/package.sh, as root
# Builds the packages, boots a clean Debian 12 under QEMU with no network, and runs guest.sh there.
set -euo pipefail
cd "$(dirname "$0")/../.."
./bootstrap install system
./bootstrap deb
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

mkdir "$work/proof"
cp build/deb/*.deb tests/system/guest.sh "$work/proof"
# What the packages depend on is fetched now, and installed with them.
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the root as $1
mmdebstrap --quiet --variant=apt --skip=cleanup/apt \
    --include=systemd-sysv,dbus,udev,linux-image-cloud-amd64,curl,sqlite3,openssl,gcc,libc6-dev,pkgconf \
    --customize-hook="copy-in $work/proof /" \
    --customize-hook='chroot "$1" sh -c "apt-get install -y -qq --download-only /proof/*.deb"' \
    --customize-hook='echo 127.0.0.1 localhost >"$1/etc/hosts"' \
    bookworm "$work/root"
mke2fs -q -t ext4 -d "$work/root" "$work/disk" 2G

timeout 1500 qemu-system-x86_64 -accel tcg -m 1024 -nographic -no-reboot -nic none \
    -kernel "$work/root/vmlinuz" -initrd "$work/root/initrd.img" \
    -drive "file=$work/disk,format=raw,if=virtio" \
    -append "root=/dev/vda rw console=ttyS0 quiet panic=-1 systemd.run=/proof/guest.sh \
        systemd.run_success_action=poweroff-force systemd.run_failure_action=poweroff-force" \
    </dev/null >build/guest.log
if ! grep -q 'proof: PASSED' build/guest.log; then
    tail -n 40 build/guest.log
    exit 1
fi
grep -o 'proof: .*' build/guest.log
