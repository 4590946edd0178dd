#!/bin/sh
# An aggregated collective delivers the right data, in every form and with every pattern.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

build exchanges

# exchange RANKS RANKS_OF_A_HOST CALL OPTION...
exchange() {
    ranks=$1 of_a_host=$2 call=$3
    shift 3
    gives 0 "$ORRERY_PREFIX/bin/smpirun" -np "$ranks" -ppn "$of_a_host" \
        --cfg=smpi/simulate-computation:no --cfg=orrery/coll-aggregate:yes \
        --cfg=orrery/coll-aggregate-above:0 "$@" ./exchanges "$call"
    prints ok
}

exchange 64 32 alltoall --cfg=smpi/alltoall:pair --cfg=smpi/alltoallv:pair
exchange 75 32 alltoall --cfg=smpi/alltoall:ring --cfg=smpi/coll-selector:cray -platform archer2
exchange 70 16 alltoall --cfg=smpi/alltoall:mvapich2_scatter_dest --cfg=orrery/like:simgrid
exchange 37 8 alltoall --cfg=smpi/alltoall:basic_linear --cfg=smpi/coll-selector:ompi
exchange 37 16 allgather --cfg=smpi/coll-selector:default --cfg=smpi/allgatherv:ring
# With an odd number of ranks, neighbours make a ring. On larger hosts, both are relayed.
exchange 131 2 allgather --cfg=smpi/allgather:ompi_neighborexchange --cfg=smpi/allgatherv:mpich_ring
exchange 260 2 allgather --cfg=smpi/allgather:ompi_neighborexchange --cfg=orrery/node-model:no
exchange 37 8 allgather --cfg=smpi/allgather:ompi_neighborexchange --cfg=smpi/allgatherv:mpich_ring
exchange 38 9 allgather --cfg=smpi/allgather:ompi_neighborexchange \
    --cfg=smpi/allgatherv:ompi_neighborexchange
exchange 32 16 mismatch --cfg=smpi/alltoall:pair
