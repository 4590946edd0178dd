#include "mpi/coll/algorithms.h"

/* Rank 0 hears from all, then answers all: 2α. */
void barrier_linear(struct schedule *schedule, const struct task *task)
{
    struct blocks nothing = blocks_of(buffer_of_bytes(NULL, 0), 0);
    struct task empty = {.team = task->team, .send = nothing, .recv = nothing};

    gather_linear(schedule, &empty);
    scatter_linear(schedule, &empty);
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
