#!/bin/sh
# A rank whose data fits its own core's cache is not charged for the other ranks' use of ours.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Zydis
build cached

# scales WORKERS: a turn among 256 ranks takes as long as alone, within a factor of two.
scales() {
    run 0 1 ./cached
    alone=$(cat out)
    run 0 256 --cfg=contexts/nthreads:"$1" ./cached
    [ "$(cat out)" -lt $((2 * alone)) ] && [ "$(cat out)" -gt $((alone / 2)) ]
}

in_some_try "cold caches cost nothing on one worker" scales 1
in_some_try "nor on two" scales 2
