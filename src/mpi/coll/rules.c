/* The thresholds are those that SimGrid 4.1 applies. */
#include "mpi/coll/rules.h"

#define KIB ((MPI_Count)1024)
#define ALWAYS(plan) ((const struct rule[]){{0, 0, 0, plan}})

/* Size: the bytes of the operand. */
static const struct rule default_reduce[] = {
    {0, 0, ORDERED, reduce_in_order},
    {0, 0, DERIVED_TYPE, reduce_in_order},
    {0, 0, 0, reduce_at_once},
};

/* Size: the bytes of the operand. Derived types follow Open MPI's choice. */
static const struct rule default_allreduce[] = {
    {4, 128 * KIB, DERIVED_TYPE | ORDERED, allreduce_doubling},
    {4, 0, DERIVED_TYPE | ORDERED, allreduce_reduce_bcast},
    {8, 0, DERIVED_TYPE | ORDERED, allreduce_doubling},
    {16, 1024 * KIB, DERIVED_TYPE | ORDERED, allreduce_doubling},
    {16, 0, DERIVED_TYPE | ORDERED, allreduce_reduce_bcast},
    {128, 0, DERIVED_TYPE | ORDERED, allreduce_doubling},
    {256, 128 * KIB, DERIVED_TYPE | ORDERED, allreduce_reduce_bcast},
    {512, 4 * KIB, DERIVED_TYPE | ORDERED, allreduce_reduce_bcast},
    {512, 512 * KIB, DERIVED_TYPE | ORDERED, allreduce_doubling},
    {512, 0, DERIVED_TYPE | ORDERED, allreduce_reduce_bcast},
    {0, 2 * KIB, DERIVED_TYPE | ORDERED, allreduce_reduce_bcast},
    {0, 0, DERIVED_TYPE | ORDERED, allreduce_doubling},

    {4, 8, DERIVED_TYPE, allreduce_ring},
    {4, 4 * KIB, DERIVED_TYPE, allreduce_doubling},
    {4, 8 * KIB, DERIVED_TYPE, allreduce_ring},
    {4, 16 * KIB, DERIVED_TYPE, allreduce_doubling},
    {4, 256 * KIB, DERIVED_TYPE, allreduce_ring},
    {4, 0, DERIVED_TYPE, allreduce_halving},
    {8, 16, DERIVED_TYPE, allreduce_ring},
    {16, 8 * KIB, DERIVED_TYPE, allreduce_doubling},
    {16, 0, DERIVED_TYPE, allreduce_halving},
    {32, 64, DERIVED_TYPE, allreduce_ring},
    {32, 4 * KIB, DERIVED_TYPE, allreduce_doubling},
    {32, 0, DERIVED_TYPE, allreduce_halving},
    {64, 128, DERIVED_TYPE, allreduce_ring},
    {64, 0, DERIVED_TYPE, allreduce_halving},
    {128, 256 * KIB, DERIVED_TYPE, allreduce_doubling},
    {256, 128 * KIB, DERIVED_TYPE, allreduce_reduce_bcast},
    {256, 256 * KIB, DERIVED_TYPE, allreduce_doubling},
    {512, 4 * KIB, DERIVED_TYPE, allreduce_reduce_bcast},
    {512, 0, DERIVED_TYPE, allreduce_halving},
    {0, 2 * KIB, DERIVED_TYPE, allreduce_reduce_bcast},
    {2048, 16 * KIB, DERIVED_TYPE, allreduce_doubling},
    {4096, 4 * KIB, DERIVED_TYPE, allreduce_ring},
    {4096, 16 * KIB, DERIVED_TYPE, allreduce_doubling},
    {4096, 0, DERIVED_TYPE, allreduce_halving},
    {0, 16 * KIB, DERIVED_TYPE, allreduce_ring},
    {0, 32 * KIB, DERIVED_TYPE, allreduce_doubling},
    {0, 0, DERIVED_TYPE, allreduce_halving},

    {0, 0, 0, allreduce_reduce_bcast},
};

/* Size: the bytes of a block. */
static const struct rule default_alltoall[] = {
    {3, 0, 0, alltoall_pairwise},
    {8, 512 * KIB, 0, alltoall_at_once},
    {8, 1024 * KIB, 0, alltoall_pairwise},
    {16, 0, 0, alltoall_at_once},
    {32, 4, 0, alltoall_at_once},
    {64, 512, 0, alltoall_bruck},
    {64, 0, 0, alltoall_at_once},
    {512, KIB, 0, alltoall_bruck},
    {256, 256 * KIB, 0, alltoall_at_once},
    {512, 32 * KIB, 0, alltoall_at_once},
    {512, 0, 0, alltoall_pairwise},
    {2048, 512, 0, alltoall_bruck},
    {1024, 256 * KIB, 0, alltoall_at_once},
    {1024, 0, 0, alltoall_pairwise},
    {2048, 0, 0, alltoall_at_once},
    {4096, KIB, 0, alltoall_bruck},
    {4096, 0, 0, alltoall_at_once},
    {0, 2 * KIB, 0, alltoall_bruck},
    {0, 0, 0, alltoall_at_once},
};

/* Size, in both tables: the elements of all the blocks. */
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

/* Size: the bytes of all the blocks. */
static const struct rule mpich_allgather[] = {
    {0, 512 * KIB, POWER_OF_TWO, allgather_doubling},
    {0, 80 * KIB + 1, 0, allgather_bruck},
    {0, 0, 0, allgather_shifted},
};

/* Size: the elements of all the blocks. */
static const struct rule mpich_allgatherv[] = {
    {0, 1, 0, allgather_ring_in_pieces},
    {0, 512 * KIB, POWER_OF_TWO, allgather_doubling},
    {0, 80 * KIB + 1, 0, allgather_bruck},
    {0, 0, 0, allgather_ring_in_pieces},
};

/* Size: the bytes of a block. */
static const struct rule mpich_alltoall[] = {
    {8, 32 * KIB, 0, alltoall_in_batches_through_self},
    {0, 256, 0, alltoall_bruck},
    {0, 32 * KIB, 0, alltoall_in_batches_through_self},
    {0, 0, 0, alltoall_shifted},
};

/* Size, in the next three: the bytes of the data. */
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

const struct selector default_selector = {
    "default",
    {
        [TUNE_ALLGATHER] = ALWAYS(allgather_at_once),
        [TUNE_ALLGATHERV] = ALWAYS(allgather_at_once),
        [TUNE_ALLREDUCE] = default_allreduce,
        [TUNE_ALLTOALL] = default_alltoall,
        [TUNE_ALLTOALLV] = ALWAYS(alltoall_at_once),
        [TUNE_BARRIER] = ALWAYS(barrier_linear),
        [TUNE_BCAST] = ALWAYS(bcast_binomial),
        [TUNE_GATHER] = ALWAYS(gather_linear),
        [TUNE_REDUCE] = default_reduce,
        [TUNE_REDUCE_SCATTER] = default_reduce_scatter,
        [TUNE_SCATTER] = ALWAYS(scatter_linear),
    },
};

const struct selector mpich_selector = {
    "mpich",
    {
        [TUNE_ALLGATHER] = mpich_allgather,
        [TUNE_ALLGATHERV] = mpich_allgatherv,
        [TUNE_ALLREDUCE] = mpich_allreduce,
        [TUNE_ALLTOALL] = mpich_alltoall,
        [TUNE_ALLTOALLV] = ALWAYS(alltoall_in_batches),
        [TUNE_BARRIER] = ALWAYS(barrier_dissemination),
        [TUNE_BCAST] = mpich_bcast,
        [TUNE_GATHER] = ALWAYS(gather_binomial),
        [TUNE_REDUCE] = mpich_reduce,
        [TUNE_REDUCE_SCATTER] = mpich_reduce_scatter,
        [TUNE_SCATTER] = ALWAYS(scatter_binomial),
    },
};

const struct named_algorithm named_algorithms[] = {
    {TUNE_ALLGATHER, "bruck", allgather_bruck},
    {TUNE_ALLGATHER, "rdb", allgather_doubling},
    {TUNE_ALLGATHER, "ring", allgather_shifted},
    {TUNE_ALLGATHERV, "mpich_rdb", allgather_doubling},
    {TUNE_ALLGATHERV, "mpich_ring", allgather_ring_in_pieces},
    {TUNE_ALLGATHERV, "ompi_bruck", allgather_bruck},
    {TUNE_ALLGATHERV, "ring", allgather_shifted},
    {TUNE_ALLREDUCE, "lr", allreduce_ring},
    {TUNE_ALLREDUCE, "rab_rdb", allreduce_halving},
    {TUNE_ALLREDUCE, "rdb", allreduce_doubling},
    {TUNE_ALLREDUCE, "redbcast", allreduce_reduce_bcast},
    {TUNE_ALLTOALL, "basic_linear", alltoall_at_once},
    {TUNE_ALLTOALL, "bruck", alltoall_bruck},
    {TUNE_ALLTOALL, "mvapich2_scatter_dest", alltoall_in_batches_through_self},
    {TUNE_ALLTOALL, "pair", alltoall_pairwise},
    {TUNE_ALLTOALL, "ring", alltoall_shifted},
    {TUNE_ALLTOALLV, "bruck", alltoall_in_batches},
    {TUNE_ALLTOALLV, "ompi_basic_linear", alltoall_at_once},
    {TUNE_ALLTOALLV, "pair", alltoall_pairwise},
    {TUNE_ALLTOALLV, "ring", alltoall_shifted},
    {TUNE_BARRIER, "ompi_basic_linear", barrier_linear},
    {TUNE_BARRIER, "ompi_bruck", barrier_dissemination},
    {TUNE_BCAST, "binomial_tree", bcast_binomial},
    {TUNE_BCAST, "scatter_LR_allgather", bcast_scatter_ring},
    {TUNE_BCAST, "scatter_rdb_allgather", bcast_scatter_doubling},
    {TUNE_GATHER, "ompi_binomial", gather_binomial},
    {TUNE_REDUCE, "binomial", reduce_binomial},
    {TUNE_REDUCE, "ompi_basic_linear", reduce_in_order},
    {TUNE_REDUCE, "scatter_gather", reduce_halving},
    {TUNE_REDUCE_SCATTER, "mpich_noncomm", reduce_scatter_halving},
    {TUNE_REDUCE_SCATTER, "mpich_pair", reduce_scatter_pairwise},
    {TUNE_REDUCE_SCATTER, "mpich_rdb", reduce_scatter_doubling},
    {TUNE_SCATTER, "ompi_binomial", scatter_binomial},
    {0},
};
