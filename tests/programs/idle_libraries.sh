#!/bin/sh
# Libraries whose data is mostly idle are swapped by their differences, and stay private.
# shellcheck source=tests/programs/common.sh
. "$(dirname "$0")/common.sh"
needs gdb

library libsmall.so idle_library.c -DNAME=small -DSIZE=50000
library liblarge.so idle_library.c -DNAME=large -DSIZE=600000
library libopened.so idle_library.c -DNAME=opened -DSIZE=150000
build idle -O0 -L. -lsmall -llarge -Wl,-rpath,"$PWD"
run_unmeasured 0 4 ./idle

# What a debugger writes is one rank's alone, though no page fault of ours tells of it.
printf '%s\n' 'set confirm off' 'handle SIGSEGV nostop noprint' 'tbreak stop_here' run \
    'set var areas[1].data[300000] = 7' 'set var areas[1].copy[300000] = 7' continue >commands
ASAN_OPTIONS=detect_leaks=0 run_unmeasured 0 4 -gdb ./idle quiet <commands
grep -q 'stop_here' out || fail "gdb has not stopped the job"
grep -q 'exited normally' out || fail "what gdb wrote has reached another rank"
