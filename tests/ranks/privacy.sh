#!/bin/sh
# What each rank has to itself.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o libprivate.so "$here/private_library.c"
for layout in -pie -no-pie -Wl,-z,norelro -Wl,-z,now; do
    build private_data "$layout" -L. -lprivate -Wl,-rpath,"$scratch"
    run 0 5 ./private_data 07
done
run 0 3 --cfg=contexts/factory:ucontext ./private_data "$(printf %05000d 7)"

# BLAS serves all ranks, unless each is to have a team in it.
"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o libopenblas.so "$here/private_library.c"
build private_data -L. -lopenblas -Wl,-rpath,"$scratch"
gives 0 env OMP_NUM_THREADS=2 "$ORRERY_PREFIX/bin/smpirun" -np 3 ./private_data 07
gives 0 env OPENBLAS_NUM_THREADS=2 "$ORRERY_PREFIX/bin/smpirun" -np 3 ./private_data 07

build libc_state
for scenario in generators tokens options; do
    run 0 4 ./libc_state $scenario
    ! grep -q "invalid option" err || fail "opterr was ignored"
done
echo typed | run 0 4 ./libc_state input

run 0 3 ./libc_state spoiled_output
prints before "rank 0"
[ "$(cat own)" = "rank 2" ] || fail "the reopened stream lacks its line"

run 0 3 ./libc_state output_order
prints "rank 2" "rank 1" "rank 0"
run_unmeasured 0 3 ./libc_state polled_file
