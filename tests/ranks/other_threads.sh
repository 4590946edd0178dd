#!/bin/sh
# No thread, timer or child keeps real time unnoticed.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

export LSAN_OPTIONS=detect_leaks=0
build side_work -pthread
for scenario in locks_in_turns locks_between_threads alarm_of_thread timer_of_computation child_of_thread; do
    run_unmeasured 0 3 ./side_work $scenario
done

run 0 1 ./side_work real_timers
says "timerfd_create is not supported"
says "timer_create that notifies a thread is not supported"
