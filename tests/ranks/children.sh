#!/bin/sh
# Child processes: their time, their signals, and what they inherit.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

# A child cannot see what the other ranks' stacks point to.
export LSAN_OPTIONS=detect_leaks=0
build parent
for scenario in commands beside first_to_end polled killed pipes signals reaped_by_handler \
    reaped_by_either_thread fork_handlers; do
    run_unmeasured 0 3 ./parent $scenario
done
run_unmeasured 0 3 ./parent asked_by_thread
[ "$(wc -l <err)" = 1 ] || fail "the child has kept the thread that asks it from running"
run_unmeasured 0 3 ./parent in_order
prints 2 1 0
run_unmeasured 0 2 --cfg=orrery/child-time:no ./parent commands_are_free
run 0 2 ./parent cut_short
run 0 2 --cfg=smpi/host-speed:10Gf ./parent computing
