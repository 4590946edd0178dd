#!/bin/sh
# A program that times every small piece of its work keeps its clocks right, and uses the workers.
# shellcheck source=tests/workers/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Zydis
build pieces -pthread

for workers in 1 2; do
    on "$workers" 0 4 ./pieces keeps_order
    on "$workers" 0 4 ./pieces adds_up
    on "$workers" 0 4 ./pieces still_skips_waits
done
on 2 0 2 ./pieces has_idle_helper
on 2 0 4 ./pieces uses_several_threads
on 2 0 4 ./pieces has_had_watchdog
run 0 2 --cfg=contexts/nthreads:2 ./pieces keeps_to_its_worker
