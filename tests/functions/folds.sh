#!/bin/sh
# What keeps the numbers of a folded factorization finite, so that its ranks agree on their pivots.
# shellcheck source=tests/functions/common.sh
. "$(dirname "$0")/common.sh"
/sbin/ldconfig -p | grep -q libblas.so.3 || skip "BLAS is not installed"
build folded -ldl

run 0 8 ./folded fill
prints "intact on 1"
run 0 8 --cfg=smpi/shared-malloc-blocksize:67108864 ./folded fill
prints "intact on 8"

run 0 1 ./folded reuse
prints "not numbers"
run 0 1 -sample idle ./folded reuse
prints "numbers"

run 0 1 ./folded square
prints "not numbers"
run 0 1 -sample dgemm@lib --cfg=orrery/sampling:no ./folded square
prints "numbers"
