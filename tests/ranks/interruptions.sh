#!/bin/sh
# A job ends when a rank fails or a signal comes, though other ranks never call us again.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

build spinning
run 9 3 ./spinning last_aborts
says "rank 2: MPI_Abort was called"
run_unmeasured 9 3 ./spinning last_aborts
run_unmeasured 1 3 ./spinning first_errs
says "rank 0: MPI_Send"
run_unmeasured 5 3 ./spinning first_exits
says "rank 0 exited with status 5"
says "went on running"

# Each scenario has an outside process send the signal.
for signal in 1 15; do
    SIGNAL=$signal run_unmeasured $((128 + signal)) 2 -trace -trace-file t.trace ./spinning signalled
    echo >>out
    prints "whole 0" "whole 1" "half 0" "half 1"
    [ -z "$(find . -name '.orrery*' -o -name 't.trace*')" ] || fail "a draft stays behind"
done
SIGNAL=15 run_unmeasured 0 2 ./spinning handled
prints "handled 0" "handled 1"
