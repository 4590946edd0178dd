/*
 * The algorithms. Each plans one task into a schedule. P is the size of the team, n the bytes of
 * a block, and α and β the time of a message and of a byte. They follow Thakur, Rabenseifner and
 * Gropp, "Optimization of collective communication operations in MPICH" (2005).
 */
#ifndef ORRERY_MPI_COLL_ALGORITHMS_H
#define ORRERY_MPI_COLL_ALGORITHMS_H

#include "mpi/coll/schedule.h"

typedef void algorithm(struct schedule *schedule, const struct task *task);

algorithm barrier_linear, barrier_dissemination, barrier_doubling, barrier_binomial;

/* The data is `recv.each`. */
algorithm bcast_binomial, bcast_scatter_ring, bcast_scatter_doubling, bcast_by_node, bcast_4nomial,
    bcast_flooded_chain, bcast_flooded_binary, bcast_pipeline, bcast_split_binary;

/* The linear ones also take irregular blocks, and a remote team. */
algorithm gather_linear, gather_binomial, gather_in_turn, gather_on_request, scatter_linear,
    scatter_binomial, scatter_in_turn;

/* The rank's own block is already in `recv`. */
algorithm allgather_at_once, allgather_shifted, allgather_bruck, allgather_doubling, allgather_ring,
    allgather_ring_in_pieces, allgather_neighbours, allgather_gather_bcast;

/* All but Bruck's also take irregular blocks. */
algorithm alltoall_at_once, alltoall_in_rank_order, alltoall_pairwise, alltoall_shifted,
    alltoall_bruck, alltoall_in_batches, alltoall_in_batches_through_self;

/* From `send.each` to `recv.each`, which may be the same. */
algorithm reduce_at_once, reduce_in_order, reduce_binomial, reduce_4nomial, reduce_halving,
    reduce_by_node, reduce_pipeline, reduce_chains, reduce_binary, reduce_binary_in_order,
    reduce_binomial_in_segments;
algorithm allreduce_reduce_bcast, allreduce_doubling, allreduce_halving, allreduce_ring,
    allreduce_by_node, allreduce_through_root;
algorithm scan_at_once, exscan_at_once;

/* From the blocks of `send`, which lie end to end, to `recv.each`. */
algorithm reduce_scatter_through_root, reduce_scatter_pairwise, reduce_scatter_doubling,
    reduce_scatter_halving, reduce_scatter_ring, reduce_scatter_far_halving,
    reduce_scatter_butterfly;

/* Parts that several algorithms share */

/* Recursive halving over the blocks of `recv`, for P a power of two. Reverses the ranks' bits. */
round_function halving_round;

/* One blocking message, if the two differ: `from` sends `data`, which `to` receives in `room`. */
void plan_handover(struct schedule *schedule, struct team team, int from, struct buffer data,
                   int to, struct buffer room);

/*
 * Ranks may describe the same data with different types, so only its bytes can be cut alike by all.
 * These are the buffer itself if it is dense, else a copy: filled if `is_source`, and otherwise to
 * be put back when it is complete.
 */
struct buffer plan_as_bytes(struct schedule *schedule, struct buffer data, bool is_source);
void plan_put_back(struct schedule *schedule, struct buffer data, struct buffer bytes);

/* The first time on a communicator, the messages that find which ranks share a host. */
void plan_finding_nodes(struct schedule *schedule, const struct task *task);

/* The result's buffer at the root, and a scratch one elsewhere, holding the rank's own operand. */
struct buffer plan_partial_result(struct schedule *schedule, const struct task *task, bool is_root);

/* Scratch blocks, end to end, with the counts and the one type of `like`. */
struct blocks plan_blocks_like(struct schedule *schedule, const struct blocks *like, int count);

/*
 * In recursive doubling with P no power of two, some ranks have no partner in a step, and get the
 * data from neighbours that had one. Each step is therefore this many rounds.
 */
enum {
    DOUBLING_RELAYS = 25
};

/* For relay 1, 2... of the step whose partners are `distance` apart: the other end, or -1. */
int doubling_relay_peer(const struct team *team, int distance, int relay);

#endif
