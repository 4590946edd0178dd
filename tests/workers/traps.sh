#!/bin/sh
# Our own arithmetic raises no floating-point exception in a rank.
# shellcheck source=tests/workers/common.sh
. "$(dirname "$0")/common.sh"
build trapper

run 0 2 --cfg=contexts/nthreads:2 ./trapper
run 0 2 --cfg=contexts/nthreads:1 ./trapper
run 0 2 --cfg=smpi/simulate-computation:no ./trapper

run 136 1 ./trapper overflow
grep -q 'the sum is inf' out || fail "our own arithmetic has trapped"
says "#0 +overflow at .*trapper.c:$(line_of trapper.c 'own overflow')"
