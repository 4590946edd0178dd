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

# SimGrid lists its names when it is given a wrong one.
simgrid=${SIMGRID_PREFIX:-/usr}
[ -d "$simgrid/include/simgrid" ] || exit 0
"$simgrid/bin/smpicc" barrier.c -o theirs
for collective in allgather allgatherv allreduce alltoall alltoallv barrier bcast gather reduce \
    reduce_scatter scatter; do
    names=$("$simgrid/bin/smpirun" -np 1 -platform "$here/../simgrid/sites.xml" \
        --cfg=smpi/$collective:none ./theirs 2>&1 |
        sed -n 's/.*Valid algorithms: \([^.]*\).*/\1/p' | tr -d ,)
    [ -n "$names" ] || fail "SimGrid lists no algorithm for $collective"
    for name in $names; do
        smpirun -np 2 --cfg="smpi/$collective:$name" ./barrier 2>err && continue
        says "'$name' is not supported. The nearest is"
        nearest=$(sed "s/.*The nearest is '\([^']*\)'.*/\1/" err)
        gives 0 smpirun -np 2 --cfg="smpi/$collective:$nearest" ./barrier
    done
done
