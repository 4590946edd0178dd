#!/bin/sh
# Fortran programs.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"
needs_built_with Fortran

# compile COMMAND FILE [FLAG...]
compile() {
    command=$1
    file=$2
    shift 2
    # shellcheck disable=SC2086 # a list of flags
    "$ORRERY_PREFIX/bin/$command" -g -O1 ${ORRERY_TEST_CFLAGS:-} -o "${file%.*}" "$here/$file" "$@"
}

compile smpiff legacy.f
run 0 3 ./legacy
sort -o out out
prints "  0  2  6" "  1  3  6" "  2  4  6"

# With traps on, our own arithmetic must raise nothing.
compile smpif90 modern.f90 -ffpe-trap=invalid,zero,overflow
run 0 4 ./modern
prints "twin 3 1234 0 4 0 0 5 0 0 6 0"

compile smpif90 components.f90
run 0 2 ./components
prints ok
run 1 2 ./components temporary
says "MPI_Irecv: the compiler passed a temporary copy"

build unset_span -lorrery_fortran
run 0 1 ./unset_span

compile smpif90 internal.f90
run 0 3 ./internal
prints "6 9 12"

compile smpif90 runtime.f90
run 0 3 ./runtime units
[ "$(cat unit.0 unit.1 unit.2 | tr -d '\n')" = 012 ] || fail "ranks share a unit"
# Under mpirun, a rank's output is never /dev/null itself, and so it may open that in its place.
"$ORRERY_PREFIX/bin/smpirun" -np 2 ./runtime silence >/dev/null 2>err || fail "a rank cannot silence itself"
run_unmeasured 0 1100 --cfg=contexts/stack-size:256 ./runtime random
run_unmeasured 0 2 ./runtime clocks
prints " 101   1" " 102   2"
run 3 2 ./runtime stop
prints "still running"
run 0 2 ./runtime mismatch
says "rank 0: sends .*runtime.f90:$(grep -n '! send$' "$here/runtime.f90" | cut -d: -f1)"
