#!/bin/sh
# Locks on files.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

export LSAN_OPTIONS=detect_leaks=0
build locking
for scenario in in_turns readers ranges closing at_the_end cycle interrupted outsiders; do
    run_unmeasured 0 3 ./locking $scenario
done
run_unmeasured 0 400 ./locking in_turns

run_unmeasured 1 3 ./locking never_released
says "^  rank 0: MPI_Barrier"
says "^  ranks 1-2: flock \(rank 0 has a lock on lock\).*locking.c:$(line_of locking.c stuck)\$"
