#!/bin/sh
# The crew, which holds all that workers share, under ThreadSanitizer. The analysis under helgrind.
# shellcheck source=tests/workers/common.sh
. "$(dirname "$0")/common.sh"
needs gcc setarch valgrind

source=$here/../../src
built=$ORRERY_TEST_BUILD/../src
gcc -std=c11 -D_GNU_SOURCE -O1 -g -fsanitize=thread -I"$source" -o crew_stress "$here/crew_stress.c" \
    "$source/workers/crew.c" "$built/process/.libs/libprocess.a" "$built/abi/.libs/libabi.a" \
    "$built/base/.libs/libbase.a" -lm
# Its shadow memory does not suit the widest randomisation of addresses.
for members in 2 5; do
    gives 0 setarch -R ./crew_stress "$members" "$members"
    [ ! -s err ] || fail "ThreadSanitizer complains"
done

build ../traces/tangle
run 0 5 --cfg=smpi/simulate-computation:no,contexts/nthreads:2 -report run.json \
    -wrapper 'valgrind --tool=helgrind --history-level=none --error-exitcode=9 --trace-sched=yes' \
    ./tangle 1 100
says 'SCHED\[2\]' # a second thread has run
