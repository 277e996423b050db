#!/bin/bash
# usage: tests/fuzz/run.sh SECONDS [TARGET...]
# Builds in build-fuzz/, and fuzzes each target for that long. Findings are left in that folder.
# $MOTIOND_FUZZ_SEED repeats a run; 0, the default, takes a new seed.
set -euo pipefail
cd "$(dirname "$0")/../.."

declare -A seeds=(
    [requests]='tests/fuzz/seeds/*.http'
    [maps]='tests/fuzz/seeds/*.map'
    [onnx]='tests/data/onnx/*.onnx'
    [urdf]='etc/examples/*.urdf tests/fuzz/seeds/*.urdf'
    [yaml]='etc/examples/ur5*.yaml tests/fuzz/seeds/*.yaml'
    [csv]='etc/examples/*.csv tests/fuzz/seeds/*.csv'
    [logs]='tests/fuzz/seeds/*log.csv tests/fuzz/seeds/*log.json'
    [blobs]='tests/fuzz/seeds/*.blob'
)
seconds=$1
shift
[ $# -gt 0 ] || set -- "${!seeds[@]}"

./bootstrap install build fuzz
[ -f configure ] || autoreconf -i
mkdir -p build-fuzz
[ -f build-fuzz/Makefile ] ||
    (cd build-fuzz && ../configure --quiet --enable-sanitizers=fuzzer CC=clang CFLAGS='-O1 -g')
make -s -C build-fuzz -j"$(nproc)" V=0 tests/fuzz/run >/dev/null
# The keys and names that the decoders look for.
grep -rohE '"[A-Za-z0-9_/-]{2,30}"' daemon/{api,doc,http} lib/{arm,net} | sort -u >build-fuzz/words

for target; do
    corpus=build-fuzz/corpus/$target
    mkdir -p "$corpus"
    # shellcheck disable=SC2086 # the seeds are patterns
    cp ${seeds[$target]} "$corpus"
    if ! MOTIOND_FUZZ=$target build-fuzz/tests/fuzz/run "$corpus" -max_total_time="$seconds" \
        -seed="${MOTIOND_FUZZ_SEED:-0}" -max_len=32768 -timeout=120 -dict=build-fuzz/words \
        -artifact_prefix="build-fuzz/$target-" 2>"build-fuzz/$target.log"; then
        grep -vP '^#\d+\t' "build-fuzz/$target.log" | tail -n 60
        exit 1
    fi
    echo "$target: $(grep DONE "build-fuzz/$target.log")"
done
