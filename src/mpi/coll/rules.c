/* The default selector and MPICH's. The thresholds are those that SimGrid 4.1 applies. */
#include "mpi/coll/rules.h"

static void allreduce_as_ompi(struct schedule *schedule, const struct task *task)
{
    plan_by_table(schedule, &ompi_selector.tables[TUNE_ALLREDUCE], task);
}

static void alltoall_as_ompi(struct schedule *schedule, const struct task *task)
{
    plan_by_table(schedule, &ompi_selector.tables[TUNE_ALLTOALL], task);
}

static const struct rule default_reduce[] = {
    {0, 0, ORDERED, reduce_in_order},
    {0, 0, DERIVED_TYPE, reduce_in_order},
    {0, 0, 0, reduce_at_once},
};

static const struct rule default_allreduce[] = {
    {0, 0, DERIVED_TYPE, allreduce_as_ompi},
    {0, 0, 0, allreduce_through_root},
};

static const struct rule default_reduce_scatter[] = {
    {0, 0, REGULAR, reduce_scatter_through_root},
    {0, 512 * KIB + 1, 0, reduce_scatter_doubling},
    {0, 0, 0, reduce_scatter_pairwise},
};

static const struct rule mpich_reduce_scatter[] = {
    {0, 0, ORDERED, reduce_scatter_halving},
    {0, 512 * KIB + 1, 0, reduce_scatter_doubling},
    {0, 0, 0, reduce_scatter_pairwise},
};

static const struct rule mpich_allgather[] = {
    {0, 512 * KIB, POWER_OF_TWO, allgather_doubling},
    {0, 80 * KIB + 1, 0, allgather_bruck},
    {0, 0, 0, allgather_shifted},
};

static const struct rule mpich_allgatherv[] = {
    {0, 1, 0, allgather_ring_in_pieces},
    {0, 512 * KIB, POWER_OF_TWO, allgather_doubling},
    {0, 80 * KIB + 1, 0, allgather_bruck},
    {0, 0, 0, allgather_ring_in_pieces},
};

static const struct rule mpich_alltoall[] = {
    {8, 32 * KIB, 0, alltoall_in_batches_through_self},
    {0, 256, 0, alltoall_bruck},
    {0, 32 * KIB, 0, alltoall_in_batches_through_self},
    {0, 0, 0, alltoall_shifted},
};

static const struct rule mpich_bcast[] = {
    {0, 0, WHOLE_GROUP, bcast_by_node}, {9, 0, 0, bcast_binomial},
    {0, 12 * KIB, 0, bcast_binomial},   {0, 512 * KIB, EVEN, bcast_scatter_doubling},
    {0, 0, 0, bcast_scatter_ring},
};

static const struct rule mpich_reduce[] = {
    {0, 0, WHOLE_GROUP | COMMUTES, reduce_by_node},
    {0, 2 * KIB, 0, reduce_binomial},
    {0, 0, COMMUTES | DIVISIBLE, reduce_halving},
    {0, 0, 0, reduce_binomial},
};

static const struct rule mpich_allreduce[] = {
    {0, 0, WHOLE_GROUP | COMMUTES, allreduce_by_node},
    {0, 2 * KIB + 1, 0, allreduce_doubling},
    {0, 0, COMMUTES | DIVISIBLE, allreduce_halving},
    {0, 0, 0, allreduce_doubling},
};

const struct selector default_selector = {{
    [TUNE_ALLGATHER] = {ALWAYS(allgather_at_once)},
    [TUNE_ALLGATHERV] = {ALWAYS(allgather_at_once)},
    [TUNE_ALLREDUCE] = {default_allreduce},
    [TUNE_ALLTOALL] = {ALWAYS(alltoall_as_ompi)},
    [TUNE_ALLTOALLV] = {ALWAYS(alltoall_in_rank_order)},
    [TUNE_BARRIER] = {ALWAYS(barrier_linear)},
    [TUNE_BCAST] = {ALWAYS(bcast_binomial)},
    [TUNE_GATHER] = {ALWAYS(gather_linear)},
    [TUNE_REDUCE] = {default_reduce},
    [TUNE_REDUCE_SCATTER] = {default_reduce_scatter, ELEMENTS_SENT},
    [TUNE_SCATTER] = {ALWAYS(scatter_linear)},
}};

const struct selector mpich_selector = {{
    [TUNE_ALLGATHER] = {mpich_allgather, BYTES_RECEIVED},
    [TUNE_ALLGATHERV] = {mpich_allgatherv, ELEMENTS_RECEIVED},
    [TUNE_ALLREDUCE] = {mpich_allreduce, BLOCK_SENT},
    [TUNE_ALLTOALL] = {mpich_alltoall, BLOCK_RECEIVED},
    [TUNE_ALLTOALLV] = {ALWAYS(alltoall_in_batches)},
    [TUNE_BARRIER] = {ALWAYS(barrier_dissemination)},
    [TUNE_BCAST] = {mpich_bcast, BLOCK_RECEIVED},
    [TUNE_GATHER] = {ALWAYS(gather_binomial)},
    [TUNE_REDUCE] = {mpich_reduce, BLOCK_SENT},
    [TUNE_REDUCE_SCATTER] = {mpich_reduce_scatter, ELEMENTS_SENT},
    [TUNE_SCATTER] = {ALWAYS(scatter_binomial)},
}};
