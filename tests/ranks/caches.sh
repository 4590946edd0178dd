#!/bin/sh
# A rank whose data fits its own core's cache is not charged for the other ranks' use of ours.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Zydis
build cached

# scales WORKERS MEMORY TURNS: a turn among 256 ranks takes as long as alone, within a factor of two.
scales() {
    run 0 1 ./cached heap "$3"
    alone=$(cat out)
    run 0 256 --cfg=contexts/nthreads:"$1" ./cached "$2" "$3"
    [ "$(cat out)" -lt $((2 * alone)) ] && [ "$(cat out)" -gt $((alone / 2)) ]
}

for workers in 1 2; do
    in_some_try "cold caches cost nothing on $workers workers" scales $workers heap 301
    in_some_try "nor in memory that is mapped" scales $workers mapped 301
    # A sanitizer has a heap of its own.
    if [ -z "$ORRERY_TEST_CFLAGS" ]; then
        in_some_try "nor in a short run" scales $workers heap 5
        in_some_try "nor in samples" scales $workers sampled 21
        in_some_try "nor in a part of a large heap" scales $workers burdened 9
    fi
done
