/* Gathers and scatters in which the root deals with one rank at a time: P(α + nβ). */
#include "mpi/coll/algorithms.h"

static bool gather_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == task->root)
        round_copy(schedule, recv_block(task, round), task->send.each);
    else if (round < task->team.size)
        round_receive(schedule, task, round, recv_block(task, round));
    return round < task->team.size;
}

void gather_in_turn(struct schedule *schedule, const struct task *task)
{
    if (task->team.rank == task->root)
        plan_phase(schedule, gather_round, task);
    else
        plan_handover(schedule, task->team, task->team.rank, task->send.each, task->root,
                      task->recv.each);
}

static bool scatter_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == task->root)
        round_copy(schedule, task->recv.each, send_block(task, round));
    else if (round < task->team.size)
        round_send(schedule, task, round, send_block(task, round));
    return round < task->team.size;
}

void scatter_in_turn(struct schedule *schedule, const struct task *task)
{
    if (task->team.rank == task->root)
        plan_phase(schedule, scatter_round, task);
    else
        scatter_linear(schedule, task);
}

struct cut {
    struct buffer head, rest;
};

static struct cut cut_head_off(struct buffer bytes)
{
    enum {
        SHORT_HEAD = 1 << 10,
        LONG_HEAD = 32 << 10,
        LONG_HEAD_ABOVE = 90 << 10
    };
    MPI_Count most = bytes.count > LONG_HEAD_ABOVE ? LONG_HEAD : SHORT_HEAD;
    MPI_Count head = bytes.count < most ? bytes.count : most;

    return (struct cut){buffer_slice(&bytes, 0, head),
                        buffer_slice(&bytes, head, bytes.count - head)};
}

static bool ask_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == task->team.size) {
        round_await_all(schedule);
    } else if (round < task->team.size && round != task->root) {
        struct cut room = cut_head_off(recv_block(task, round));

        round_receive(schedule, task, round, room.head);
        round_send(schedule, task, round, buffer_of_bytes(NULL, 0));
        round_receive_ahead(schedule, task, round, room.rest);
    }
    return round <= task->team.size;
}

static bool answer_round(struct schedule *schedule, const struct task *task, int round)
{
    struct cut data = cut_head_off(task->send.each);

    if (round == 0)
        round_receive(schedule, task, task->root, buffer_of_bytes(NULL, 0));
    else if (round <= 2)
        round_send(schedule, task, task->root, round == 1 ? data.head : data.rest);
    return round <= 2;
}

/* The root asks a rank for its block, and asks the next once the head of that block has come. */
void gather_on_request(struct schedule *schedule, const struct task *task)
{
    struct task in_bytes = {.team = task->team, .root = task->root};

    if (task->team.rank != task->root) {
        in_bytes.send.each = plan_as_bytes(schedule, task->send.each, true);
        plan_phase(schedule, answer_round, &in_bytes);
        return;
    }

    struct buffer all = recv_span(task, 0, task->team.size);
    struct buffer bytes = plan_as_bytes(schedule, all, false);
    in_bytes.recv = blocks_cut_from(bytes, buffer_bytes(&task->recv.each));
    if (all.type->is_dense)
        plan_copy(schedule, recv_block(task, task->root), task->send.each);
    else
        plan_copy(schedule, recv_block(&in_bytes, task->root), task->send.each);
    plan_phase(schedule, ask_round, &in_bytes);
    plan_put_back(schedule, all, bytes);
}
