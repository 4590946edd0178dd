/* Collectives on intercommunicators that go through each group's rank 0. */
#include "mpi/coll/catalogue.h"
#include "mpi/coll/selection.h"

static bool leaders_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round > 0)
        return false;
    if (task->send.each.type)
        round_isend(schedule, task, task->root, task->send.each);
    if (task->recv.each.type)
        round_receive(schedule, task, task->root, task->recv.each);
    return true;
}

/* Sends to and receives from one remote rank. Either buffer may be absent. */
static void plan_crossing(struct schedule *schedule, const struct task *task, int peer,
                          struct buffer out, struct buffer in)
{
    plan_phase(schedule, leaders_round,
               &(struct task){task->team, peer, .send.each = out, .recv.each = in});
}

static void plan_local_bcast(struct schedule *schedule, struct buffer data)
{
    plan_within_level(schedule, TUNE_BCAST,
                      &(struct task){.team = local_team(schedule->comm), .recv.each = data});
}

/* Gives the buffer where rank 0 has the result. */
static struct buffer plan_local_reduce(struct schedule *schedule, struct buffer operand)
{
    struct task local = {.team = local_team(schedule->comm), .send.each = operand};

    if (local.team.rank == 0)
        local.recv.each = plan_scratch(schedule, &operand, operand.count);
    plan_within_level(schedule, TUNE_REDUCE, &local);
    return local.recv.each;
}

void barrier_between_groups(struct schedule *schedule, const struct task *task)
{
    struct blocks nothing = blocks_of(buffer_of_bytes(NULL, 0), 0);

    gather_linear(schedule,
                  &(struct task){local_team(schedule->comm), 0, nothing, .recv = nothing});
    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, 0, nothing.each, nothing.each);
    plan_local_bcast(schedule, nothing.each);
}

void bcast_between_groups(struct schedule *schedule, const struct task *task)
{
    if (task->root == NOT_IN_TEAM) {
        plan_crossing(schedule, task, 0, task->recv.each, (struct buffer){0});
        return;
    }
    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, task->root, (struct buffer){0}, task->recv.each);
    plan_local_bcast(schedule, task->recv.each);
}

void reduce_between_groups(struct schedule *schedule, const struct task *task)
{
    if (task->root == NOT_IN_TEAM) {
        plan_crossing(schedule, task, 0, (struct buffer){0}, task->recv.each);
        return;
    }
    struct buffer sum = plan_local_reduce(schedule, task->send.each);
    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, task->root, sum, (struct buffer){0});
}

void allreduce_between_groups(struct schedule *schedule, const struct task *task)
{
    struct buffer sum = plan_local_reduce(schedule, task->send.each);

    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, 0, sum, task->recv.each);
    plan_local_bcast(schedule, task->recv.each);
}

void reduce_scatter_between_groups(struct schedule *schedule, const struct task *task)
{
    int size = schedule->comm->size;
    struct buffer sum = plan_local_reduce(schedule, blocks_span(&task->send, size, 0, size));
    struct task scatter = {.team = local_team(schedule->comm), .recv = task->recv};

    if (scatter.team.rank == 0) {
        scatter.send = plan_blocks_like(schedule, &task->send, size);
        plan_crossing(schedule, task, 0, sum, blocks_span(&scatter.send, size, 0, size));
    }
    scatter_linear(schedule, &scatter);
}
