#!/bin/sh
# Fatal errors, MPI_Abort, and calls out of order.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

build misused
run_unmeasured 1 2 ./misused fatal
says 'rank 0: MPI_Send: dest is 9, but the ranks are 0 to 1 \(MPI_ERR_RANK'
prints "rank 1 goes on"
run_unmeasured 0 2 --cfg=smpi/errors-are-fatal:no ./misused fatal
prints "rank 1 goes on" "rank 0 goes on"

run 1 2 ./misused abort_256
says 'MPI_Abort was called with error code 256'

run_unmeasured 1 3 ./misused no_finalize
prints "rank 0 ends" "rank 1 ends" "rank 2 ends"
[ "$(grep -c 'without calling MPI_Finalize' err)" = 1 ] || fail "it is not reported once"
run 1 2 ./misused after_finalize
says 'MPI_Barrier: called after MPI_Finalize'
run 1 2 ./misused finalize_twice
says 'MPI_Finalize: called for the second time'

run 1 2 ./misused lock_never_released
says 'rank 1: MPI_Win_lock.*peer 0'
run 0 2 ./misused shared_across_hosts
says 'warning: MPI_Win_allocate_shared: ranks 0 and 1 are on different hosts'
