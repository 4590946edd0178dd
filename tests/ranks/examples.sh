#!/bin/sh
# The examples build, and their answers do not depend on the number of ranks.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

for example in stencil sampled_kernel folded_product; do
    build ../../examples/$example -O2
done

# After one step only the row next to the hot edge is warm: 24 cells at 25 degrees.
run 0 6 ./stencil 24 1
grep -q 'mean temperature 1.041667$' out || fail "the first step is wrong"
run 0 1 ./stencil 25 40
answer=$(grep mean out)
run 0 6 ./stencil 25 40
[ "$(grep mean out)" = "$answer" ] || fail "six ranks disagree with one: $answer"

run 0 4 ./sampled_kernel 256 10
grep -Eq '^computed 400 of 10240 rows' out || fail "not 400 rows were computed"
run 0 16 ./folded_product 4096
grep -q '^16 ranks hold 0.4 GiB' out || fail "the matrices have the wrong size"
