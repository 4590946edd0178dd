#!/bin/sh
# Exits, deadlocks and crashes.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

at() {
    echo "ending.c:$(line_of ending.c "$1")\$"
}

build ending
run_unmeasured 7 5 ./ending handlers
prints "second 0 status 0" "first 0" "destructor 0" "first 2" \
    "second 3 status 7" "first 3" "destructor 3" "second 4 status 4" "first 4" "destructor 4"
says 'rank 3 exited with status 7'
tail -n 1 err | grep -q 'predicted time 4 s on 5 ranks' || fail "the summary is not last"

run 0 3 ./ending mpi_in_handler
# A child cannot see what the other ranks' stacks point to.
(export LSAN_OPTIONS=detect_leaks=0 && run_unmeasured 0 3 ./ending children)
[ "$(wc -l <out)" = 3 ] || fail "a child printed its parent's output again"

run 3 4 ./ending abandoned
says 'rank 1 exited with status 3'
says 'MPI_Barrier'
# The others poll for 10 s, which is too many turns to run each one.
run 3 4 ${ORRERY_RUNS_EVERY_TURN:+--cfg=smpi/iprobe:1e-3} ./ending abandoned_while_polling
run 42 4 ./ending aborted
says "$(at aborted)"
run 42 4 --cfg=contexts/stack-size:64 ./ending aborted
says "$(at aborted)"

run 1 1000 ./ending ring
says 'deadlock'
says "^  ranks 0-999: MPI_Ssend, peer = rank\+1, tag 7.*$(at ring)"
run 1 100 ./ending pairs
says '^  ranks 0, 2, .* and 44 more: MPI_Ssend, peer = rank\+1, tag = rank'
says '^  ranks 1, 3, .*: MPI_Ssend, peer = rank-1, tag = rank'
run 1 2 ./ending pairs
says '^  rank 1: MPI_Ssend, peer 0, tag 1'
run 1 6 ./ending two_places
says "^  rank 0: MPI_Recv, any peer, tag 1.*$(at any)"
says "^  ranks 1-2, 4-5: MPI_Recv, peer 0, any tag.*$(at zero)"

run 139 4 ./ending crash
says 'rank 2 crashed: SIGSEGV.* at address 0x8'
says "#0 .*$(at crash)"
run 134 4 ./ending assertion
says 'rank 1 crashed: SIGABRT'
says "$(at assertion)"
run 139 4 --cfg=contexts/stack-size:256 ./ending overflow
says 'rank 1 crashed: stack overflow.* 256 KiB.*contexts/stack-size'
says 'descend at .*ending.c'
# Stacks are guarded in batches where there are many.
run 139 40 --cfg=contexts/stack-size:256 ./ending overflow
says 'rank 1 crashed: stack overflow.* 256 KiB'

build shortage
printf 'MemTotal: 100000 kB\nMemAvailable: 50000 kB\n' >meminfo
run 1 10000 ./shortage
says 'out of memory: 10000 ranks need at least .*-np'
run 1 2 ./shortage
says 'out of memory: the job has taken .*smpi/auto-shared-malloc-thresh'
