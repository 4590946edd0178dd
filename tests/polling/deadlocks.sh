#!/bin/sh
# Loops that poll in vain are reported, but go on while they may end.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

build stuck
probe="MPI_Iprobe, any peer, tag 7 .*stuck.c:$(line_of stuck.c probe)"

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
