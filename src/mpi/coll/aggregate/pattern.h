/* What an algorithm in which each rank has about P messages says of them. */
#ifndef ORRERY_MPI_COLL_AGGREGATE_PATTERN_H
#define ORRERY_MPI_COLL_AGGREGATE_PATTERN_H

#include "mpi/coll/schedule.h"

enum pattern_shape {
    IN_TURN,       /* one peer a round, by `peers_in`; each round is a permutation */
    IN_PAIRS,      /* the same, but only for a power of two */
    IN_BATCHES,    /* by `batching` */
    AT_ONCE,       /* one round, going down the ranks from its own */
    IN_RANK_ORDER, /* one round, from rank 0 up */
    IN_A_RING,     /* P - 1 blocks to the next rank, in pieces of `piece_bytes` unless that is 0 */
    WITH_NEIGHBOURS, /* one block and then two at a time, with the rank that it is facing() */
};

/* Where a rank has the block that another is to get in `recv`. */
enum block_source {
    FROM_BLOCK_FOR_PEER,
    FROM_SEND_BUFFER,
    FROM_OWN_PLACE /* in its own `recv` */
};

struct peers {
    int to, from;
};

/* For a team of any size, and a round below its size less one. */
typedef struct peers turn_function(const struct team *team, int round);

/* A round receives from `size` ranks a `stride` apart, and sends to those as far the other way. */
struct batching {
    int size, stride;
    int first_distance; /* 0 makes the rank's own block a message too */
};

struct pattern {
    enum pattern_shape shape;
    enum block_source source;
    round_function *make_round; /* the same, message by message */
    turn_function *peers_in;
    struct batching batching;
    MPI_Count piece_bytes;
};

static inline struct peers shifted_peers(const struct team *team, int round)
{
    return (struct peers){team_wrap(team, team->rank + round + 1),
                          team_wrap(team, team->rank - round - 1)};
}

/* Ranks face their two neighbours in turn, the one that they pair with first. */
static inline int facing(const struct team *team, int round)
{
    return (team->rank + round) % 2 == 0 ? 1 : -1;
}

static inline bool has_one_round(const struct pattern *pattern)
{
    return pattern->shape == AT_ONCE || pattern->shape == IN_RANK_ORDER;
}

static inline struct buffer block_meant_for(const struct pattern *pattern, const struct task *task,
                                            int peer)
{
    if (pattern->source == FROM_BLOCK_FOR_PEER)
        return send_block(task, peer);
    return pattern->source == FROM_SEND_BUFFER ? task->send.each
                                               : recv_block(task, task->team.rank);
}

#endif
