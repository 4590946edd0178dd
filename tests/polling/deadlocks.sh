#!/bin/sh
# Loops that poll in vain are reported, and only those that can never end are ended.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

build stuck
probe="MPI_Iprobe, any peer, tag 7 .*stuck.c:$(line_of stuck.c probe)"

if [ -z "${ORRERY_RUNS_EVERY_TURN:-}" ]; then
    run 1 4 ./stuck for_ever
    says 'error: deadlock at .* 4 of 4 ranks'
    says "rank 0: MPI_Test, peer 1, tag 3 .*stuck.c:$(line_of stuck.c test)"
    says "ranks 1-3: $probe"
fi

run_unmeasured 0 3 ./stuck gives_up
says 'warning: likely deadlock'
says "rank 0: $probe"
says "ranks 1-2: MPI_Barrier.*stuck.c:$(line_of stuck.c barrier)"
says 'predicted time 0\.60'
run_unmeasured 0 1 ./stuck gives_up_between_sleeps
says 'warning: likely deadlock'

run_unmeasured 0 2 ./stuck awaits_work
! grep -q deadlock err || fail "a loop that waits for a busy rank was reported"
run_unmeasured 0 1 ./stuck works
! grep -q deadlock err || fail "a loop that works was reported"

echo host0 >one_host
run_unmeasured 0 2 -hostfile one_host ./stuck shares_a_core
run 1 2 -hostfile one_host ./stuck spins_on_memory
says 'rank . spins with no call.*MPI_Win_sync'
