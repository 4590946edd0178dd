#!/bin/sh
# A thread that spins, or blocks in the kernel, neither hangs the job nor draws a false report.
# shellcheck source=tests/threads/common.sh
. "$(dirname "$0")/common.sh"

build unseen -pthread
declared_on 4 0 2 ./unseen spinning
for scenario in pipes empty_pipe full_pipe raw_futex left_behind; do
    on 4 0 2 ./unseen $scenario
    declared_on 4 0 2 ./unseen $scenario
    [ "$(wc -l <err)" = 1 ] || fail "$scenario draws a warning"
done
on 4 0 1 ./unseen spinning
on 2 0 1 ./unseen counting
declared_on 2 0 1 ./unseen counting
on 8 0 1 "$as_timed" ./unseen atomic_counter

declared_on 2 1 1 ./unseen deadlock
says "rank 0, thread 0: pthread_join"
says "rank 0, thread 1: futex"

build eager_library -shared -fPIC -pthread
build eager_user "$PWD/eager_library"
declared_on 37 0 3 ./eager_user
