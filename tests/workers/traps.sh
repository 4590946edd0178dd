#!/bin/sh
# Our own arithmetic raises no floating-point exception in a rank.
# shellcheck source=tests/workers/common.sh
. "$(dirname "$0")/common.sh"
build trapper

run 0 2 --cfg=contexts/nthreads:2 ./trapper
run 0 2 --cfg=contexts/nthreads:1 ./trapper
run 0 2 --cfg=smpi/simulate-computation:no ./trapper
