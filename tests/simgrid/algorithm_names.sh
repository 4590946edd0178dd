#!/bin/sh
# Each of SimGrid's algorithms runs, or is refused with the name of one that does.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"
needs_simgrid

cat >barrier.c <<END
#include <mpi.h>
int main(int n, char **v) { MPI_Init(&n, &v); MPI_Barrier(MPI_COMM_WORLD); return MPI_Finalize(); }
END
# shellcheck disable=SC2086 # a list of flags
smpicc $sanitizers barrier.c -o barrier
"$simgrid/bin/smpicc" barrier.c -o theirs

for collective in allgather allgatherv allreduce alltoall alltoallv barrier bcast gather reduce \
    reduce_scatter scatter; do
    # SimGrid lists its names when it is given a wrong one.
    names=$("$simgrid/bin/smpirun" -np 1 -platform "$here/sites.xml" \
        --cfg=smpi/$collective:none ./theirs 2>&1 |
        sed -n 's/.*Valid algorithms: \([^.]*\).*/\1/p' | tr -d ,)
    [ -n "$names" ] || fail "SimGrid lists no algorithm for $collective"
    for name in $names; do
        status=0
        smpirun -np 2 --cfg="smpi/$collective:$name" ./barrier >out 2>err || status=$?
        [ $status != 0 ] || continue
        [ $status = 1 ] || fail "$collective:$name gives the status $status"
        says "'$name' is not supported. The nearest is"
        nearest=$(sed -n "s/.*The nearest is '\([^']*\)'.*/\1/p" err)
        echo "smpi/$collective:$nearest" >>advised
    done
done

sort -u -o advised advised
while read -r setting; do
    gives 0 smpirun -np 2 --cfg="$setting" ./barrier </dev/null
done <advised
