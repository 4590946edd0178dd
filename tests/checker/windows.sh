#!/bin/sh
# -check finds conflicting one-sided accesses and wrong epochs, and only those.
# shellcheck source=tests/checker/common.sh
. "$(dirname "$0")/common.sh"

build accesses -O0
finds accesses racing 'both reach bytes 4 to 7 of the window of rank 0'
for deed in shared_lock one_exposure; do
    checks 1 accesses $deed
    says 'both reach bytes 4 to 7'
done
finds accesses unflushed 'conflicting one-sided accesses'
finds accesses stored 'MPI_Get reaches bytes 8 to 11 .* stored there itself'
finds accesses changed 'buffer changed in flight: that of MPI_Put'
finds accesses nested 'wrong epoch: a lock is taken between two fences'
finds accesses locked_while_exposed 'wrong epoch: .* locked while MPI_Win_post'
for deed in exclusive_lock apart flushed stored_before two_exposures; do
    passes accesses $deed
done
passes accesses racing --cfg=orrery/check-except:windows
