#!/bin/sh
# An algorithm or selector that we lack is refused by name, with one that we have.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"

cat >barrier.c <<END
#include <mpi.h>
int main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); return MPI_Finalize(); }
END
# shellcheck disable=SC2086 # a list of flags
smpicc $sanitizers barrier.c -o barrier

refuses "selector 'impi' is not supported. The nearest is 'mpich'" \
    smpirun -np 2 --cfg=smpi/coll-selector:impi ./barrier
refuses "smpi/bcast: .*selector 'mvapich2' is not supported" \
    smpirun -np 2 --cfg=smpi/bcast:mvapich2 ./barrier
refuses "algorithm 'rab1' is not supported. The nearest is 'rab_rdb'" \
    smpirun -np 2 --cfg=smpi/allreduce:rab1 ./barrier
refuses "no selector 'OpenMPI'" smpirun -np 2 --cfg=smpi/coll-selector:OpenMPI ./barrier
refuses "no algorithm 'ntsl'. Did you mean 'NTSL'" smpirun -np 2 --cfg=smpi/bcast:ntsl ./barrier

gives 0 smpirun -help-coll
shows '^  ompi +Open MPI'
shows '^--cfg=smpi/allreduce:NAME'
shows 'Not supported \(try rab_rdb\):.* rab1'
