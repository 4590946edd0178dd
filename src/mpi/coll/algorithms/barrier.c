#include "mpi/coll/algorithms/algorithms.h"

static void through_first_rank(struct schedule *schedule, const struct task *task,
                               algorithm *inwards, algorithm *outwards)
{
    struct blocks nothing = blocks_of(buffer_of_bytes(NULL, 0), 0);
    struct task empty = {.team = task->team, .send = nothing, .recv = nothing};

    inwards(schedule, &empty);
    outwards(schedule, &empty);
}

/* Rank 0 hears from all, then answers all: 2α. */
void barrier_linear(struct schedule *schedule, const struct task *task)
{
    through_first_rank(schedule, task, gather_linear, scatter_linear);
}

/* The same, but the answers go one at a time. */
void barrier_linear_in_turn(struct schedule *schedule, const struct task *task)
{
    through_first_rank(schedule, task, gather_linear, scatter_in_turn);
}

/* Up a tree and down again: 2α log P. */
void barrier_binomial(struct schedule *schedule, const struct task *task)
{
    through_first_rank(schedule, task, gather_binomial, bcast_binomial);
}

static bool dissemination_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    struct buffer nothing = buffer_of_bytes(NULL, 0);
    int distance = 1 << round;

    if (distance >= team->size)
        return false;
    round_isend(schedule, task, team_wrap(team, team->rank + distance), nothing);
    round_receive(schedule, task, team_wrap(team, team->rank - distance), nothing);
    return true;
}

/* α log P. */
void barrier_dissemination(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, dissemination_round, task);
}

/* A rank past the largest power of two has a proxy below it, which hears first and answers last. */
static bool doubling_round(struct schedule *schedule, const struct task *task, int round)
{
    struct buffer nothing = buffer_of_bytes(NULL, 0);
    int rank = task->team.rank;
    int steps = floor_log2(task->team.size);
    int twin = rank ^ 1 << steps;

    if (twin < rank) {
        if (round == 0) {
            round_isend(schedule, task, twin, nothing);
            round_receive(schedule, task, twin, nothing);
        }
        return round == 0;
    }
    if (round == 0 && twin < task->team.size) {
        round_receive(schedule, task, twin, nothing);
    } else if (round > 0 && round <= steps) {
        round_isend(schedule, task, rank ^ 1 << (round - 1), nothing);
        round_receive(schedule, task, rank ^ 1 << (round - 1), nothing);
    } else if (round == steps + 1 && twin < task->team.size) {
        round_send(schedule, task, twin, nothing);
    }
    return round <= steps + 1;
}

/* α log P, and 2α more unless P is a power of two. */
void barrier_doubling(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, doubling_round, task);
}
