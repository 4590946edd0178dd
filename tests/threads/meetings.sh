#!/bin/sh
# Each thread has a clock, and time passes from the one that wakes to the one that is woken.
# shellcheck source=tests/threads/common.sh
. "$(dirname "$0")/common.sh"

build meeting -pthread
declared_on 2 0 2 ./meeting overlap
for cores in 1 8 32; do
    declared_on $cores 0 2 ./meeting sharing_cores
done
for scenario in locks waits shared_semaphore barriers c11 polling collectives flushes disturbances; do
    declared_on 8 0 2 ./meeting $scenario
done
declared_on 8 0 2 --cfg=contexts/factory:ucontext ./meeting waits

declared_on 2 5 2 ./meeting exit_from_thread
says "rank 1 exited with status 5"
says "predicted time 1(\.0000[0-9]*)? s"
declared_on 2 0 1 ./meeting main_thread_leaves
prints "the last thread"

declared_on 2 1 2 ./meeting deadlock
says "ranks 0-1, thread 0: pthread_join, called from"
says "ranks 0-1, threads 1-2: MPI_Recv, peer = rank\+1, tag 7.*meeting.c:$(line_of meeting.c receive)"
says "ranks 0-1, thread 3: pthread_mutex_lock, called from .*meeting.c:$(line_of meeting.c lock)"
