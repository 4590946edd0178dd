#!/bin/sh
# Bursts run on several kernel threads, and nothing that a program can see depends on that.
# shellcheck source=tests/workers/common.sh
. "$(dirname "$0")/common.sh"
needs g++
needs_built_with Zydis

"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -O1 -o plugin.so "$here/medley_plugin.c"
build medley -rdynamic
for seed in 1 2; do
    on 1 0 9 --cfg=orrery/copies:1 ./medley -s "$seed"
    sort out >alone
    on 2 0 9 ./medley -s "$seed"
    sort out | diff alone - || fail "two workers give other results"
    on 5 0 9 --cfg=orrery/copies:4 ./medley -s "$seed"
    sort out | diff alone - || fail "ranks that share copies give other results"
done

"$ORRERY_PREFIX/bin/smpicxx" -O1 -o thrower "$here/thrower.cpp"
on 3 0 6 --cfg=orrery/copies:3 ./thrower

"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o libprivate.so "$here/../ranks/private_library.c"
build stubs "$PWD/libprivate.so"
on 2 0 4 ./stubs calls

build parallel
on 2 0 6 ./parallel uses_several_threads
on 3 0 12 --cfg=orrery/copies:4 ./parallel messages_keep_their_order
on 3 0 6 ./parallel handles_faults
on 2 0 2 ./parallel grows_heap
printf '%s\n' 11 22 33 | on 3 0 5 ./parallel reads_input
gives 0 "$ORRERY_PREFIX/bin/smpirun" -np 6 -platform "$here/crowded.xml" \
    --cfg=contexts/nthreads:3 ./parallel shares_two_cores

on 2 139 4 ./parallel crashes
says 'rank 2 crashed: SIGSEGV'
says "crashes at .*parallel.c:$(line_of parallel.c crash)"
on 2 7 3 --cfg=orrery/copies:2 ./parallel aborts_beside_endless_loops
# More endless loops than workers, so that the queue never runs short.
on 2 7 8 ./parallel aborts_beside_endless_loops
# The ticks that sample come with those that recall.
on 2 7 8 -report run.json ./parallel aborts_beside_endless_loops
on 2 7 24 --cfg=orrery/copies:8 ./parallel aborts_beside_endless_loops

samples_cover_bursts() {
    on 2 0 4 "$as_timed" -analyze -report run.json ./parallel computes
    says '% .* work$'
    sampled=$(sed 's/.*"samples":[0-9]*,"seconds":\([^,]*\),.*/\1/' run.json)
    computed=$(sed 's/.*"computing":{"total":\([^,]*\),.*/\1/' run.json)
    awk "BEGIN { exit !($sampled > 0.7 * $computed) }"
}
in_some_try "both workers are sampled" samples_cover_bursts
# The bursts stay at home, where some copy's first sample is sure to be taken inside malloc().
on 2 0 32 --cfg=orrery/copies:32 --cfg=orrery/parallel-burst:1 -report run.json ./parallel allocates
grep -q '"name":"allocates"' run.json || fail "the report has no sample of the copies"

on 2 0 4 --cfg=orrery/show-workers:yes -steps work:40 --cfg=orrery/steps-count:5 ./parallel computes
says '^orrery: 2 workers'
says 'cut short'
