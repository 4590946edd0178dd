/* The libraries' algorithms that SimGrid's ports replace. orrery/coll-source says which runs. */
#ifndef ORRERY_MPI_COLL_SELECT_VARIANTS_H
#define ORRERY_MPI_COLL_SELECT_VARIANTS_H

#include "mpi/coll/algorithms/algorithms.h"

/* X(name, the library's, SimGrid's) */
#define EACH_VARIANT(X)                                                                            \
    X(tuned_allgather_doubling, doubling_or_bruck, allgather_doubling)                             \
    X(tuned_allgather_neighbours, neighbours_or_ring, neighbours_or_shifted)                       \
    X(tuned_allgather_ring, allgather_ring, allgather_shifted)                                     \
    X(tuned_allgatherv_ring, allgather_ring, allgather_ring_in_long_pieces)                        \
    X(tuned_allreduce_halving, halving_or_linear, allreduce_halving)                               \
    X(tuned_allreduce_linear, allreduce_linear, allreduce_reduce_bcast)                            \
    X(tuned_allreduce_ring, allreduce_even_ring, allreduce_ring)                                   \
    X(tuned_alltoall_pairwise, alltoall_shifted, alltoall_pairwise)                                \
    X(tuned_barrier_linear, barrier_linear_in_turn, barrier_linear)                                \
    X(tuned_bcast_4nomial, bcast_4nomial_at_once, bcast_4nomial)                                   \
    X(tuned_bcast_binary, bcast_binary, bcast_flooded_binary)                                      \
    X(tuned_bcast_binomial, bcast_binomial_at_once, bcast_binomial)                                \
    X(tuned_bcast_linear, bcast_linear, bcast_flooded_chain)                                       \
    X(tuned_bcast_pipeline, bcast_chain, bcast_pipeline)                                           \
    X(tuned_bcast_split, bcast_split_binary, bcast_split_binary_in_segments)                       \
    X(tuned_gather_on_request, gather_on_request, gather_on_request_by_heads)                      \
    X(tuned_reduce_binary, reduce_binary, reduce_binary_in_segments)                               \
    X(tuned_reduce_binomial, reduce_binomial_ahead, reduce_binomial_in_segments)                   \
    X(tuned_reduce_chain, reduce_chain, reduce_many_chains)                                        \
    X(tuned_reduce_four_chains, reduce_four_chains, reduce_many_chains)                            \
    X(tuned_reduce_halving, reduce_halving_throughout, reduce_in_order)                            \
    X(tuned_reduce_pipeline, reduce_chain, reduce_pipeline)                                        \
    X(tuned_reduce_scatter_in_two, reduce_then_scatterv, simple_reduce_scatter)                    \
    X(tuned_scatter_binomial, scatter_binomial, scatter_binomial_near_first)                       \
    X(mpich_allgatherv_ring, allgather_ring_in_32k, allgather_ring_in_long_pieces)

#define DECLARE_VARIANT(name, real, ported) algorithm name;
EACH_VARIANT(DECLARE_VARIANT)

#endif
