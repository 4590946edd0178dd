#!/bin/sh
# A rank's threads see the cores of the simulated host, and their own stacks.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

cat >wide.xml <<'END'
<?xml version="1.0"?>
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="hosts" prefix="host" suffix="" radical="0-0" core="200" speed="1Gf" bw="10GBps"
             lat="1us"/>
  </zone>
</platform>
END
unset OMP_NUM_THREADS
build bound -fopenmp
run 0 50 -platform wide.xml ./bound wide_host
run 0 50 -platform wide.xml ./bound teams
run 0 3 --cfg=contexts/stack-size:512 ./bound own_stack

# LLVM's runtime asks the kernel for its cores, and checks that no two threads share a stack.
llvm=$(clang -print-file-name=libomp.so.5 2>/dev/null) || exit 0
[ -f "$llvm" ] || exit 0
build bound -fopenmp -Wl,--no-as-needed "$llvm"
export LSAN_OPTIONS=detect_leaks=0
run 0 3 ./bound teams
run 0 50 -platform wide.xml ./bound teams
[ "$(wc -l <err)" = 1 ] || fail "LLVM's runtime complains"
