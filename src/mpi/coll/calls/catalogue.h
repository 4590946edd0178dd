/* What each collective takes, and how it is planned. */
#ifndef ORRERY_MPI_COLL_CALLS_CATALOGUE_H
#define ORRERY_MPI_COLL_CALLS_CATALOGUE_H

#include "mpi/coll/algorithms/algorithms.h"

enum shape {
    NOTHING,
    ONE_BLOCK,
    EQUAL_BLOCKS,  /* one for each peer, end to end */
    PLACED_BLOCKS, /* each with its count and its displacement in elements */
    TYPED_BLOCKS,  /* each with its count, its type and its displacement in bytes */
    COUNTED_BLOCKS /* each with its count, end to end */
};

enum direction {
    AMONG_ALL,
    TO_ROOT,
    FROM_ROOT,
    AMONG_NEIGHBOURS
};

/*
 * In a plan's task, a side that does not matter on this rank has no type, and MPI_IN_PLACE has
 * become the buffer that it stands for. Between groups, the team is the remote one, and the root
 * is NOT_IN_TEAM at the root itself.
 */
struct collective {
    enum direction direction;
    enum shape send, recv;
    enum {
        MOVES,
        REDUCES
    } effect;
    algorithm *plan;
    algorithm *plan_between_groups; /* NULL if intercommunicators are not allowed */
};

#endif
