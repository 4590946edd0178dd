#!/bin/sh
# Mismatches and leaks.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

at() {
    echo "mismatched.c:$(line_of mismatched.c "$1")"
}

build mismatched -O0
run 1 2 ./mismatched operations
says "error: mismatched operations in a collective"
says "rank 0: MPI_Barrier, .*$(at barrier)"
says "rank 1: MPI_Bcast, root 1, 1 x MPI_INT .*$(at bcast)"
run 1 2 ./mismatched roots
says "error: mismatched roots"
run 1 2 ./mismatched counts
says "error: mismatched counts"
run 1 2 ./mismatched reductions
says "rank 1: MPI_Allreduce, MPI_MAX"
run 0 2 --cfg=orrery/mismatch:warn ./mismatched reductions
says "warning: mismatched reduction operations"
run 0 2 ./mismatched collective_types
says "warning: mismatched datatypes in a collective"
run 0 2 ./mismatched message_types
says "element 1 is both MPI_FLOAT and MPI_INT"
says "rank 0: sends .*$(at send)"
says "rank 1: expects .*$(at receive)"
run 1 2 --cfg=orrery/mismatch:stop ./mismatched message_types
run 0 2 --cfg=orrery/mismatch:stop ./mismatched legal

run 0 2 -analyze ./mismatched leave_nothing
says "no leaked handles"
says "no unreceived messages"
run 0 2 -analyze ./mismatched leftovers
says "6 leaked handles"
says "3 groups from MPI_Comm_group, as in rank 1, .*$(at group)"
says "2 communicators from MPI_Comm_dup, as in rank 0, .*$(at dup)"
says "1 request from MPI_Isend, as in rank 1, .*$(at isend)"
says "1 like this: 8 bytes from rank 1 to rank 0, tag 7, .*$(at isend)"
