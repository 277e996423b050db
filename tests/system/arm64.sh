#!/bin/bash
# usage: tests/system/arm64.sh, as root
# Builds for arm64 in build-arm64/, on Debian's libraries for it, and runs the unit tests under QEMU.
set -euo pipefail
cd "$(dirname "$0")/../.."
./bootstrap install build arm64
[ -f configure ] || autoreconf -i
mkdir -p build-arm64
cd build-arm64
root=$PWD/root

libraries=$(sed -n 's/^\(build\|test\) \(lib.*-dev\)$/\2/p' ../packaging/debian-packages.txt)
if [ ! -d "$root" ]; then
    mmdebstrap --quiet --variant=extract --architectures=arm64 \
        --include="$(grep -v onnx <<<"$libraries" | paste -sd,)" bookworm "$root"
    find "$root" -type l -lname '/*' -printf '%l %p\n' | while read -r target link; do
        ln -sfn "$root$target" "$link"
    done
fi
PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig \
    ../configure --quiet --host=aarch64-linux-gnu CC="aarch64-linux-gnu-gcc --sysroot=$root"
make -s -j"$(nproc)" V=0 motiond libmotiond.so.0 tests/unit/run >/dev/null
qemu-aarch64 -L "$root" ./motiond plan ../etc/examples/plan.json | grep -o '"duration":[0-9.]*'
# All the unit tests would take very long under emulation. These cover the vector kernels.
for tests in '*s_curve*' '*export*' '*shield*'; do
    qemu-aarch64 -L "$root" tests/unit/run "$tests"
done
