/*
 * Open MPI's choices, where they are not those of SimGrid's port.
 * Ranks: 128
 * Options: --map-by core --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0
 *   --cfg=orrery/inner-work:no --cfg=network/model:CM02 --cfg=network/crosstraffic:no
 *   --cfg=smpi/send-is-detached-thresh:0 --cfg=smpi/coll-selector:ompi
 * Not portable: it checks simulated times.
 */
#include "timed.h"

/* clang-format off */
static const struct example examples[] = {
    /* A rank sends to all its children at once, and nothing is cut into segments. */
    EXAMPLE(bcast, 8, 1, 32 * KIB - 1, {3, (3 + 2 + 1) * 32 * KIB, .messages = 6}),
    EXAMPLE(bcast, 8, 1, 32 * KIB, {1, 7 * 32 * KIB, .messages = 7}),
    EXAMPLE(bcast, 4, 1, MIB - 1, {1, 3 * MIB}),
    EXAMPLE(bcast, 4, 1, MIB, {3, 3 * MIB}),
    EXAMPLE(bcast_from_1, 7, 1, 2047, {2, (2 + 2) * 2047, .messages = 4}),
    EXAMPLE(bcast, 16, 1, 4095, {2, (6 + 3) * 4095, .messages = 9}),
    EXAMPLE(reduce, 7, 1, 4095, {2, (2 + 2) * 4095, .messages = 4}),
    EXAMPLE(reduce, 7, 1, 4096, {6, 6 * 4096}),

    /* A ring, unless there are fewer elements than ranks */
    EXAMPLE(allreduce, 4, 1, 3, {2, 2 * 3}),
    EXAMPLE(allreduce, 4, 1, 15, {6, 6 * 4}),
    EXAMPLE(allreduce, 4, 1, 16, {2, 2 * 16}),
    /* Halving */
    EXAMPLE(allreduce, 32, 1, 128, {10, 2 * 124}),
    /* The odd rank out swaps halves, hands its own over, and gets the result. */
    EXAMPLE(allreduce, 3, 1, 256 * KIB, {2 + 2 + 1, 3 * 256 * KIB}),

    /* Bruck's stands in for doubling, and the ring for neighbours. */
    EXAMPLE(allgather, 5, 1, 1000, {3, 4 * 1000}),
    EXAMPLE(allgatherv, 5, 1, 1000, {4, 4 * 1000}),
    EXAMPLE(allgatherv, 6, 1, 1000, {3, 5 * 1000}),
    EXAMPLE(alltoall_in_place, 5, 1, 1000, {4, 4 * 1000}),
    EXAMPLE(alltoallv, 8, 1, 0, {0}),
    EXAMPLE(alltoallw, 8, 1, 0, {0}),
    EXAMPLE(alltoallw, 8, 1, 1000, {1, 7 * 1000, .messages = 7}),
    EXAMPLE(scatter, 8, 1, 1000, {3, 7 * 1000}),
    EXAMPLE(barrier, 7, 1, 0, {1 + 6, .messages = 6 + 6}),

    /* Doubling sends all the blocks but its subtree's; the butterfly halves. */
    EXAMPLE(reduce_scatter_block, 4, 1, 31, {2, (3 + 2) * 31}),
    EXAMPLE(reduce_scatter_block, 4, 1, 32, {2, (2 + 1) * 32}),
    /* From each rank in turn, and then to each */
    EXAMPLE(ordered_reduce_scatter, 4, 1, 1000, {3 + 3, 3 * 4000 + 3 * 1000}),

    /* What tuned leaves to basic */
    EXAMPLE(scan, 8, 1, 1000, {7, 7 * 1000}),
    EXAMPLE(exscan, 8, 1, 1000, {7, 7 * 1000}),
    EXAMPLE(gatherv, 8, 1, 1000, {7, 7 * 1000}),
    EXAMPLE(scatterv, 8, 1, 1000, {7, 7 * 1000}),

    /* libnbc */
    EXAMPLE(ibcast, 4, 1, 1000, {1, 3 * 1000, .messages = 3}),
    EXAMPLE(ibcast, 5, 1, 1000, {2, (3 + 1) * 1000, .messages = 4}),
    EXAMPLE(iallreduce, 4, 1, 64 * KIB - 1, {2 + 2, (2 + 3) * 64 * KIB}),
    EXAMPLE(iallreduce, 4, 1, 64 * KIB, {2 + 2, 2 * 48 * KIB}),
    EXAMPLE(duplicate, 8, 1, 0, {3 * (3 + 3), 3 * (3 + 6) * 4, .messages = 27}),

    /* han */
    EXAMPLE(barrier, 2, 2, 0, {1, 0, 2}),
    EXAMPLE(gather, 2, 2, 1000, {1, 2 * 1000, 1, 1000}),
    EXAMPLE(scatter, 2, 2, 1000, {1, 2 * 1000, 1, 1000}),
    EXAMPLE(allgather, 2, 2, 1000, {1, 2 * 1000, 2, 1000 + 4 * 1000}),
    EXAMPLE(allreduce, 4, 2, 1000, {4 + 1, 2 * 750 + 3 * 1000, 2, 2 * 1000, .messages = 7}),
    /* Of four segments, only one's step within a host is not hidden. */
    EXAMPLE(bcast, 2, 2, 256 * KIB, {4, 256 * KIB, 1, 64 * KIB}),
    EXAMPLE(reduce, 4, 2, 256 * KIB, {4 * 4, 4 * 2 * 48 * KIB, 1, 64 * KIB}),
};

/* clang-format on */

int main(void)
{
    return try_examples(examples, sizeof examples / sizeof *examples);
}
