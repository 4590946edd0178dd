#!/bin/sh
# OpenMP teams with more threads than this machine has cores, in GCC's runtime and in LLVM's.
# shellcheck source=tests/threads/common.sh
. "$(dirname "$0")/common.sh"

llvm=$(cc -print-file-name=libomp.so.5)
[ -f "$llvm" ] || skip "LLVM's OpenMP runtime is not installed"

for runtime in -lgomp "$llvm"; do
    build team -fopenmp -Wl,--no-as-needed "$runtime"
    declared_on 32 0 1 ./team equal_parts
    declared_on 8 0 2 ./team equal_parts
    for scenario in unequal_parts dependent_tasks every_thread_sends; do
        declared_on 4 0 2 ./team $scenario
    done
    on 32 0 1 "$as_timed" ./team measured_parts
done
