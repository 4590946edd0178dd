#!/bin/sh
# A report is the same whether the analysis has its own thread, has none, or keeps step with a trace.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs jq

# reports NAME STATUS OPTION...
reports() {
    name=$1
    status=$2
    shift 2
    gives "$status" smpirun -platform plain.xml --cfg=smpi/simulate-computation:no \
        -report whole.json "$@"
    jq 'del(.date)' whole.json >"$name.json"
}

build tangle
reports beside 0 -np 5 --cfg=contexts/nthreads:2 ./tangle 1 100
reports alone 0 -np 5 --cfg=contexts/nthreads:1 ./tangle 1 100
cmp beside.json alone.json || fail "the thread changes the report"

# These make several times as many entries as can wait to be read.
build endings
reports deadlock 1 -np 16 --cfg=contexts/nthreads:2 ./endings deadlock
holds deadlock.json '.failure.was_stopped' '.timeline.unfinished | length == 16' \
    '.functions[] | select(.name == "MPI_Barrier") | .calls == 16 * 2000'
reports beside 1 -np 16 --cfg=contexts/nthreads:2 ./endings abort
reports alone 1 -np 16 --cfg=contexts/nthreads:1 ./endings abort
cmp beside.json alone.json || fail "the thread changes the report of a failure"

# A trace draws other lots for the sample of arrows.
reports beside 0 -np 4 --cfg=contexts/nthreads:2 ./endings well
reports in_step 0 -np 4 -trace ./endings well
unsampled='del(.timeline.messages)'
[ "$(jq -c "$unsampled" beside.json)" = "$(jq -c "$unsampled" in_step.json)" ] ||
    fail "a trace changes the report"
