#!/bin/sh
# On 2,000 ranks, irregular collectives and scans need little more memory than an Allgather does.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

build one_call

# The sanitizer would otherwise keep all that is freed.
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:quarantine_size_mb=1"

# measure SELECTOR SCENARIO: sets `peak`, in KiB.
measure() {
    "$ORRERY_PREFIX/bin/smpirun" -np 2000 --cfg=smpi/coll-selector:"$1" ./one_call "$2" \
        >out 2>err || fail "$2 fails under $1"
    peak=$(cat out)
}

measure mpich allgather
regular=$peak
for selector in mpich ompi; do
    for scenario in allgatherv reduce_scatter scans; do
        measure $selector $scenario
        # That is 10 bytes for each pair of ranks.
        [ "$peak" -lt $((regular + 40000)) ] ||
            fail "$scenario under $selector takes $peak KiB, against $regular"
    done
done
