#!/bin/sh
# LLVM's runtime asks the kernel for its cores, and checks that no two threads share a stack.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

llvm=$(cc -print-file-name=libomp.so.5)
[ -f "$llvm" ] || skip "LLVM's OpenMP runtime is not installed"

export LSAN_OPTIONS=detect_leaks=0
build bound -fopenmp -Wl,--no-as-needed "$llvm"
run 0 3 ./bound teams
run 0 50 -platform "$here/wide.xml" ./bound teams
[ "$(wc -l <err)" = 1 ] || fail "LLVM's runtime complains"
