/*
 * With no selector given, the choice is MPICH's, on both sides of each of its thresholds.
 * Ranks: 256
 * Options: --map-by core --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0
 *   --cfg=orrery/inner-work:no --cfg=network/model:CM02 --cfg=network/crosstraffic:no
 *   --cfg=smpi/send-is-detached-thresh:0
 * Not portable: it checks simulated times.
 */
#include "timed.h"

/* clang-format off */
static const struct example examples[] = {
    /* Doubling, against halving and then doubling */
    EXAMPLE(allreduce, 8, 1, 8, {3, 3 * 8}),
    EXAMPLE(allreduce, 8, 1, 9, {6, 2 * 8}),
    EXAMPLE(allreduce, 16, 1, 15, {4, 4 * 15}),
    EXAMPLE(allreduce, 16, 1, 16, {8, 2 * 15}),
    EXAMPLE(allreduce, 8, 1, MIB, {6, 2 * MIB * 7. / 8}),
    EXAMPLE(users_allreduce, 8, 1, MIB, {3, 3 * MIB}),
    EXAMPLE(iallreduce, 8, 1, 2048, {3, 3 * 2048}),
    EXAMPLE(iallreduce, 8, 1, 2049, {6, 2 * 2049 * 7. / 8}),
    EXAMPLE(reduce, 8, 1, 2048, {3, 3 * 2048}),
    EXAMPLE(reduce, 8, 1, 2049, {6, 2 * 2049 * 7. / 8}),
    EXAMPLE(duplicate, 8, 1, 0, {6, 2 * 260 * 7. / 8}),

    /* A tree, a scatter and doubling, a scatter and a ring */
    EXAMPLE(bcast, 8, 1, 0, {0}),
    EXAMPLE(bcast, 7, 1, MIB, {3, 3 * MIB}),
    EXAMPLE(bcast, 8, 1, 12 * KIB, {3, 3 * 12 * KIB}),
    EXAMPLE(bcast, 8, 1, 12 * KIB + 1, {6, 2 * 12 * KIB * 7. / 8}),
    EXAMPLE(bcast, 8, 1, 512 * KIB, {6, 2 * 512 * KIB * 7. / 8}),
    EXAMPLE(bcast, 8, 1, 512 * KIB + 1, {3 + 7, 2 * 512 * KIB * 7. / 8}),
    EXAMPLE(ibcast, 8, 1, 12 * KIB, {6, 2 * 12 * KIB * 7. / 8}),

    EXAMPLE(allgather, 8, 1, 64 * KIB - 1, {3, 7 * 64 * KIB}),
    EXAMPLE(allgather, 8, 1, 64 * KIB, {7, 7 * 64 * KIB}),
    EXAMPLE(allgather, 5, 1, 16 * KIB - 1, {3, 4 * 16 * KIB}),
    EXAMPLE(allgather, 5, 1, 16 * KIB, {4, 4 * 16 * KIB}),
    /* In a ring of neighbours, only one block at a time leaves a host. */
    EXAMPLE(allgather, 2, 4, 64 * KIB, {7, 7 * 64 * KIB}),
    EXAMPLE(allgatherv, 8, 1, 64 * KIB - 4, {3, 7 * 64 * KIB}),
    EXAMPLE(allgatherv, 8, 1, 64 * KIB, {2 * 7, 7 * 64 * KIB}),
    EXAMPLE(allgatherv, 5, 1, 16 * KIB - 4, {3, 4 * 16 * KIB}),
    EXAMPLE(allgatherv, 5, 1, 16 * KIB, {4, 4 * 16 * KIB}),

    /* Bruck's, batches of 32, pairs */
    EXAMPLE(alltoall, 8, 1, 256, {1, 7 * 256, .messages = 7}),
    EXAMPLE(alltoall, 16, 1, 256, {4, 4 * 8 * 256}),
    EXAMPLE(alltoall, 16, 1, 257, {1, 15 * 257, .messages = 15}),
    EXAMPLE(alltoall, 64, 1, 257, {2, 63 * 257, .messages = 63}),
    EXAMPLE(alltoall, 16, 1, 32 * KIB, {1, 15 * 32 * KIB, .messages = 15}),
    EXAMPLE(alltoall, 16, 1, 32 * KIB + 1, {15, 15 * 32 * KIB}),
    EXAMPLE(ialltoall, 16, 1, 2048, {4, 4 * 8 * 2048}),
    EXAMPLE(ialltoall, 16, 1, 2049, {1, 15 * 2049, .messages = 15}),
    EXAMPLE(alltoall_in_place, 4, 1, 100, {5, 5 * 100}),
    EXAMPLE(alltoallv, 64, 1, 100, {2, 63 * 100, .messages = 63}),
    EXAMPLE(alltoallw, 64, 1, 100, {2, 63 * 100, .messages = 63}),

    EXAMPLE(alltoallv, 8, 1, 0, {0}),
    EXAMPLE(alltoallw, 8, 1, 0, {0}),
    EXAMPLE(gatherv, 8, 1, 0, {0}),
    EXAMPLE(scatterv, 8, 1, 0, {0}),

    EXAMPLE(reduce_scatter, 8, 1, 64 * KIB - 4, {3, 7 * 64 * KIB}),
    EXAMPLE(reduce_scatter, 8, 1, 64 * KIB, {7, 7 * 64 * KIB}),
    EXAMPLE(ordered_reduce_scatter, 8, 1, 64 * KIB, {3, 7 * 64 * KIB}),
    EXAMPLE(reduce_scatter_block, 8, 1, 64 * KIB - 1, {3, 7 * 64 * KIB}),
    EXAMPLE(reduce_scatter_block, 8, 1, 64 * KIB, {7, 7 * 64 * KIB}),

    EXAMPLE(barrier, 33, 1, 0, {6}),
    EXAMPLE(gather, 8, 1, 1000, {3, 7 * 1000}),
    EXAMPLE(scatter, 8, 1, 1000, {3, 7 * 1000}),
    EXAMPLE(gatherv, 8, 1, 1000, {1, 7 * 1000, .messages = 7}),
    EXAMPLE(scatterv, 8, 1, 1000, {1, 7 * 1000, .messages = 7}),
    EXAMPLE(scan, 64, 1, 1000, {6, 6 * 1000}),
    EXAMPLE(exscan, 64, 1, 1000, {6, 6 * 1000}),

    /* In two levels */
    EXAMPLE(barrier, 4, 4, 0, {2, 0, 2 + 2}),
    EXAMPLE(allreduce, 4, 4, 8, {2, 2 * 8, 2 + 2}),
    EXAMPLE(allreduce, 4, 4, MIB, {4, 2 * MIB * 3. / 4, 4 + 2, 2 * MIB * 3. / 4 + 2 * MIB}),
    EXAMPLE(bcast_from_1, 4, 4, 12 * KIB - 1, {2, 2 * 12 * KIB, 1 + 2, 3 * 12 * KIB}),
    EXAMPLE(bcast_from_1, 4, 4, 12 * KIB, {2, 2 * 12 * KIB, 2 + 2, 4 * 12 * KIB}),
    EXAMPLE(reduce_to_1, 2, 4, 2048, {1, 2048, 2 + 2, 4 * 2048}),
    EXAMPLE(reduce_to_1, 2, 4, 2056, {2, 2056, 4 + 1, 2.5 * 2056}),
    /* A scan, its total to the leader, a scan and a shift of those, a flag, and the result */
    EXAMPLE(scan, 2, 4, 100, {2, 2 * 100, 2 + 1 + 2 + 2, 5 * 100}),

    /* Through shared memory, once a communicator has been used enough */
    EXAMPLE(bcast, 1, 4, 10000, {0, 0, 2, 2 * 10000}, .calls_before = 2),
    EXAMPLE(bcast, 1, 4, 10000, {0, 0, 1, 10000}, .calls_before = 3),
    EXAMPLE(barrier, 1, 4, 0, {0, 0, 2 + 1}, .calls_before = 3),
    EXAMPLE(reduce, 1, 4, 2048, {0, 0, 1, 2048}, .calls_before = 3),
    EXAMPLE(reduce, 1, 4, 2049, {0, 0, 2, 2 * 2049}, .calls_before = 3),
    EXAMPLE(allreduce, 1, 4, 100000, {0, 0, 2 + 1, 3 * 100000}, .calls_before = 3),
};

/* clang-format on */

int main(void)
{
    return try_examples(examples, sizeof examples / sizeof *examples);
}
