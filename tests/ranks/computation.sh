#!/bin/sh
# Clocks, bursts, sampling and folding.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

# For scenarios that spin by a kernel thread's CPU clock: workers would move a rank to another.
one_worker=--cfg=contexts/nthreads:1

build clocks -pthread
run_unmeasured 0 3 ./clocks sleeps
says '^orrery: predicted time 1004.75 s on 3 ranks'
run 0 2 ./clocks real_date
run_unmeasured 0 2 ./clocks other_thread
run_unmeasured 0 2 --cfg=smpi/host-speed:3Gf ./clocks charges
run 0 2 $one_worker "$as_timed" --cfg=smpi/host-speed:3Gf ./clocks measured
echo host0 >one_host
run_unmeasured 0 3 -hostfile one_host ./clocks shared_core

build sampling -Wshadow
for scenario in stopping_rule drift places control_flow really_measured; do
    run_unmeasured 0 3 "$as_timed" ./sampling $scenario
done
run 0 2 $one_worker "$as_timed" --cfg=smpi/host-speed:3Gf ./sampling like_unsampled
run 1 2 ./sampling forbidden_call
says "sampling.c:$(line_of sampling.c forbidden): rank . called MPI_Barrier inside this sampled"

build folding
run_unmeasured 0 64 ./folding huge
! grep -q note err || fail "folding got a note, though nothing was measured"
run 0 3 ./folding partial
says 'note: folded memory stays in the caches'
run 1 1 ./folding bad_offsets
says 'offsets\[1\] is 2097152'
run 0 3 --cfg=smpi/shared-malloc:local ./folding by_place
run 0 3 --cfg=smpi/shared-malloc:no ./folding switched_off
run 0 3 --cfg=smpi/auto-shared-malloc-thresh:4194304 ./folding automatic
run 0 3 ./folding shared_call
