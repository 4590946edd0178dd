/* The allreduces that are made of other collectives. */
#include "mpi/coll/algorithms.h"
#include "mpi/coll/selection.h"

void allreduce_reduce_bcast(struct schedule *schedule, const struct task *task)
{
    struct task through_first = *task;

    through_first.root = 0;
    plan_selected(schedule, TUNE_REDUCE, &through_first);
    plan_selected(schedule, TUNE_BCAST, &through_first);
}

/* The same, whatever the settings say of Reduce and Bcast. */
void allreduce_through_root(struct schedule *schedule, const struct task *task)
{
    struct task through_first = *task;

    through_first.root = 0;
    plan_as_by_default(schedule, TUNE_REDUCE, &through_first);
    plan_as_by_default(schedule, TUNE_BCAST, &through_first);
}

static bool ring_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int going = team_wrap(team, team->rank - 1 - round);

    if (round + 1 >= team->size)
        return false;
    round_isend(schedule, task, team_wrap(team, team->rank + 1), recv_block(task, going));
    round_receive_operand(schedule, task, team_wrap(team, team->rank - 1),
                          recv_block(task, team_wrap(team, going - 1)), FROM_THE_LEFT);
    return true;
}

/* 2P α + 2nβ. What does not divide among the ranks takes a second, small allreduce. */
void allreduce_ring(struct schedule *schedule, const struct task *task)
{
    MPI_Count count = task->send.each.count;
    MPI_Count each = count / task->team.size;
    MPI_Count divided = each * task->team.size;

    if (!schedule->op->is_commutative) {
        allreduce_doubling(schedule, task);
        return;
    }
    if (each == 0) {
        allreduce_reduce_bcast(schedule, task);
        return;
    }

    struct buffer sum = plan_partial_result(schedule, task, true);
    struct task ring = {.team = task->team,
                        .recv = blocks_cut_from(buffer_slice(&sum, 0, divided), each)};
    struct blocks rest = {.each = buffer_slice(&sum, divided, count - divided)};
    plan_phase(schedule, ring_round, &ring);
    allgather_ring(schedule, &ring);
    if (rest.each.count > 0)
        plan_selected(schedule, TUNE_ALLREDUCE, &(struct task){task->team, 0, rest, .recv = rest});
}
