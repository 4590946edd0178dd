/* Collectives on intercommunicators that go through each group's rank 0. */
#include "mpi/coll/select/selection.h"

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
    plan_selected(schedule, CHOICE_LOCAL_BCAST,
                  &(struct task){.team = local_team(schedule->comm), .recv.each = data});
}

/* Gives the buffer where rank 0 has the result. */
static struct buffer plan_local_reduce(struct schedule *schedule, struct buffer operand)
{
    struct task local = {.team = local_team(schedule->comm), .send.each = operand};

    if (local.team.rank == 0)
        local.recv.each = plan_scratch(schedule, &operand, operand.count);
    plan_selected(schedule, CHOICE_LOCAL_REDUCE, &local);
    return local.recv.each;
}

void barrier_linear_between_groups(struct schedule *schedule, const struct task *task)
{
    struct blocks nothing = blocks_of(buffer_of_bytes(NULL, 0), 0);

    gather_linear(schedule,
                  &(struct task){local_team(schedule->comm), 0, nothing, .recv = nothing});
    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, 0, nothing.each, nothing.each);
    plan_local_bcast(schedule, nothing.each);
}

/* After a barrier within each group, its rank 0 tells all the other group. */
void barrier_between_groups(struct schedule *schedule, const struct task *task)
{
    struct buffer signal = buffer_of_bytes(memset(plan_memory(schedule, 2), 0, 2), 1);
    struct buffer heard = buffer_slice(&signal, 1, 1);

    plan_selected(schedule, TUNE_BARRIER, &(struct task){.team = local_team(schedule->comm)});
    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, 0, signal, heard);
    plan_local_bcast(schedule, heard);
}

/* A task within the group, whose rank 0 has scratch room for a block like `own` from each. */
static struct task plan_local_blocks(struct schedule *schedule, struct buffer own,
                                     struct buffer *all)
{
    struct task local = {.team = local_team(schedule->comm)};

    *all = (struct buffer){0};
    if (local.team.rank == 0) {
        *all = plan_scratch(schedule, &own, own.count * local.team.size);
        local.send = local.recv = blocks_cut_from(*all, own.count);
    }
    return local;
}

/* Gives the buffer where rank 0 has the blocks. */
static struct buffer plan_local_gather(struct schedule *schedule, struct buffer own)
{
    struct buffer all;
    struct task local = plan_local_blocks(schedule, own, &all);

    local.send.each = own;
    plan_selected(schedule, TUNE_GATHER, &local);
    return all;
}

void gather_between_groups(struct schedule *schedule, const struct task *task)
{
    if (task->root == NOT_IN_TEAM) {
        plan_crossing(schedule, task, 0, (struct buffer){0}, recv_span(task, 0, task->team.size));
        return;
    }
    struct buffer all = plan_local_gather(schedule, task->send.each);
    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, task->root, all, (struct buffer){0});
}

void scatter_between_groups(struct schedule *schedule, const struct task *task)
{
    if (task->root == NOT_IN_TEAM) {
        plan_crossing(schedule, task, 0,
                      blocks_span(&task->send, task->team.size, 0, task->team.size),
                      (struct buffer){0});
        return;
    }

    struct buffer all;
    struct task local = plan_local_blocks(schedule, task->recv.each, &all);
    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, task->root, (struct buffer){0}, all);
    local.recv.each = task->recv.each;
    plan_selected(schedule, TUNE_SCATTER, &local);
}

void allgather_between_groups(struct schedule *schedule, const struct task *task)
{
    struct buffer ours = plan_local_gather(schedule, task->send.each);
    struct buffer theirs = recv_span(task, 0, task->team.size);

    if (schedule->comm->rank == 0)
        plan_crossing(schedule, task, 0, ours, theirs);
    plan_local_bcast(schedule, theirs);
}

static bool gather_across_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round > 0)
        return false;
    if (!is_left_out(&task->send.each))
        round_isend(schedule, task, 0, task->send.each);
    for (int peer = 0; schedule->comm->rank == 0 && peer < task->team.size; peer++) {
        struct buffer room = recv_block(task, peer);
        if (!is_left_out(&room))
            round_receive(schedule, task, peer, room);
    }
    return true;
}

/* A group does not know its own counts, so each rank sends to the other group's rank 0. */
void allgatherv_between_groups(struct schedule *schedule, const struct task *task)
{
    int size = task->team.size;
    struct blocks theirs = plan_blocks_like(schedule, &task->recv, size);

    plan_phase(schedule, gather_across_round,
               &(struct task){task->team, 0, task->send, .recv = theirs});
    plan_local_bcast(schedule, blocks_span(&theirs, size, 0, size));
    plan_rotation(schedule, &(struct task){task->team, 0, theirs, .recv = task->recv});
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
    plan_selected(schedule, task->send.list ? CHOICE_SCATTERV : CHOICE_PLAIN_SCATTER, &scatter);
}
