/* SimGrid's own selector and its port of MPICH's, with the thresholds of SimGrid 4.1. */
#include "mpi/coll/select/rules.h"

DELEGATE(allreduce_as_ompi, tuned, TUNE_ALLREDUCE)
DELEGATE(alltoall_as_ompi, tuned, TUNE_ALLTOALL)
DELEGATE(simple_reduce, simple_patterns, TUNE_REDUCE)
DELEGATE(flat_bcast, ported_mpich_flat, TUNE_BCAST)
DELEGATE(flat_reduce, ported_mpich_flat, TUNE_REDUCE)

static void allreduce_through_root(struct schedule *schedule, const struct task *task)
{
    plan_reduce_then_bcast(schedule, task, simple_reduce, bcast_binomial);
}

static void reduce_scatter_through_root(struct schedule *schedule, const struct task *task)
{
    plan_reduce_then_scatter(schedule, task, simple_reduce, scatter_linear);
}

/* clang-format off */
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
    {0, 1, 0, allgather_ring_in_long_pieces},
    {0, 512 * KIB, POWER_OF_TWO, allgather_doubling},
    {0, 80 * KIB + 1, 0, allgather_bruck},
    {0, 0, 0, allgather_ring_in_long_pieces},
};

static const struct rule mpich_alltoall[] = {
    {8, 32 * KIB, 0, alltoall_by_4_through_self},
    {0, 256, 0, alltoall_bruck},
    {0, 32 * KIB, 0, alltoall_by_4_through_self},
    {0, 0, 0, alltoall_shifted},
};

static const struct rule mpich_bcast[] = {
    {9, 0, 0, bcast_binomial},
    {0, 12 * KIB, 0, bcast_binomial},
    {0, 512 * KIB, EVEN, bcast_scatter_doubling},
    {0, 0, 0, bcast_scatter_ring},
};

static const struct rule mpich_reduce[] = {
    {0, 2 * KIB, 0, reduce_binomial},
    {0, 0, COMMUTES | DIVISIBLE, reduce_halving},
    {0, 0, 0, reduce_binomial},
};

static const struct rule mpich_allreduce[] = {
    {0, 2 * KIB + 1, 0, allreduce_doubling},
    {0, 0, COMMUTES | DIVISIBLE, allreduce_halving},
    {0, 0, 0, allreduce_doubling},
};

const struct selector simple_patterns = {.tables = {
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
    [CHOICE_ALLTOALLW] = {ALWAYS(alltoall_at_once)},
    [CHOICE_EXSCAN] = {ALWAYS(exscan_at_once)},
    [CHOICE_GATHERV] = {ALWAYS(gatherv_linear)},
    [CHOICE_REDUCE_SCATTER_BLOCK] = {default_reduce_scatter, ELEMENTS_SENT},
    [CHOICE_SCAN] = {ALWAYS(scan_at_once)},
    [CHOICE_SCATTERV] = {ALWAYS(scatterv_linear)},
    [CHOICE_CONTEXT] = {ALWAYS(context_by_bcast)},
    [CHOICE_PLAIN_GATHER] = {ALWAYS(gather_linear)},
    [CHOICE_PLAIN_SCATTER] = {ALWAYS(scatter_linear)},
    [CHOICE_ALLGATHER_BETWEEN] = {ALWAYS(allgather_at_once)},
    [CHOICE_ALLGATHERV_BETWEEN] = {ALWAYS(allgather_at_once)},
    [CHOICE_ALLTOALL_BETWEEN] = {ALWAYS(alltoall_at_once)},
    [CHOICE_BARRIER_BETWEEN] = {ALWAYS(barrier_linear_between_groups)},
    [CHOICE_GATHER_BETWEEN] = {ALWAYS(gather_linear)},
    [CHOICE_SCATTER_BETWEEN] = {ALWAYS(scatter_linear)},
    [CHOICE_LOCAL_BCAST] = {ALWAYS(flat_bcast)},
    [CHOICE_LOCAL_REDUCE] = {ALWAYS(flat_reduce)},
}};

const struct selector ported_mpich_flat = {&simple_patterns, {
    [TUNE_ALLGATHER] = {mpich_allgather, BYTES_RECEIVED},
    [TUNE_ALLGATHERV] = {mpich_allgatherv, ELEMENTS_RECEIVED},
    [TUNE_ALLREDUCE] = {mpich_allreduce, BLOCK_SENT},
    [TUNE_ALLTOALL] = {mpich_alltoall, BLOCK_RECEIVED},
    [TUNE_ALLTOALLV] = {ALWAYS(alltoall_by_4)},
    [TUNE_BARRIER] = {ALWAYS(barrier_dissemination)},
    [TUNE_BCAST] = {mpich_bcast, BLOCK_RECEIVED},
    [TUNE_GATHER] = {ALWAYS(gather_binomial)},
    [TUNE_REDUCE] = {mpich_reduce, BLOCK_SENT},
    [TUNE_REDUCE_SCATTER] = {mpich_reduce_scatter, ELEMENTS_SENT},
    [TUNE_SCATTER] = {ALWAYS(scatter_binomial_near_first)},
    [CHOICE_REDUCE_SCATTER_BLOCK] = {mpich_reduce_scatter, ELEMENTS_SENT},
}};

const struct selector ported_mpich = {&ported_mpich_flat, {
    [TUNE_ALLREDUCE] = {RULES({0, 0, COMMUTES, allreduce_by_node_ported}, OTHERWISE_THE_BASE)},
    [TUNE_BCAST] = {ALWAYS(bcast_by_node_ported)},
    [TUNE_REDUCE] = {RULES({0, 0, COMMUTES, reduce_by_node_ported}, OTHERWISE_THE_BASE)},
}};

/* clang-format on */
