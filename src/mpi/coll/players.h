/*
 * Recursive doubling and halving need a power of two. So the first ranks pair up, one of each pair
 * sits out, and the rest are the players.
 */
#ifndef ORRERY_MPI_COLL_PLAYERS_H
#define ORRERY_MPI_COLL_PLAYERS_H

#include "mpi/coll/schedule.h"

enum {
    NO_ROOT = -1,
    SITS_OUT = -1
};

static inline int player_count(const struct task *task)
{
    return 1 << floor_log2(task->team.size);
}

static inline int pair_count(const struct task *task)
{
    return task->team.size - player_count(task);
}

/* The rank of a player. The root of a reduction always plays. */
static inline int rank_of_player(const struct task *task, int player)
{
    if (player >= pair_count(task))
        return player + pair_count(task);
    return 2 * player + (task->root == NO_ROOT || task->root == 2 * player + 1);
}

static inline int player_of_rank(const struct task *task, int rank)
{
    int player = rank < 2 * pair_count(task) ? rank / 2 : rank - pair_count(task);

    return rank_of_player(task, player) == rank ? player : SITS_OUT;
}

static inline int own_player(const struct task *task)
{
    return player_of_rank(task, task->team.rank);
}

/* For a paired rank: the one that sits out gives all of `recv` to the other, which folds it in. */
round_function pair_up_round;

#endif
