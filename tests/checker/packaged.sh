#!/bin/sh
# -check works on programs that other MPIs have built.
# shellcheck source=tests/foreign/common.sh
. "$(dirname "$0")/../foreign/common.sh"
needs mpicc.mpich mpicc.openmpi

for mpi in mpich openmpi; do
    mpicc.$mpi -g -o accesses "$here/accesses.c"
    simulates 1 3 -check ./accesses changed
    says "MPI_Put, called from .*accesses.c:$(line_of accesses.c changed)"
    simulates 0 3 -check ./accesses apart
done
