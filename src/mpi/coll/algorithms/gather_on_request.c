/* The root asks a rank for its block, and asks the next once the head of that block has come. */
#include "mpi/coll/algorithms/algorithms.h"

struct cut {
    struct buffer head, rest;
};

/* `task->state` is the most bytes in a head. */
static struct cut cut_head_off(const struct task *task, struct buffer bytes)
{
    MPI_Count most = *(const MPI_Count *)task->state;
    MPI_Count head = bytes.count < most ? bytes.count : most;

    return (struct cut){buffer_slice(&bytes, 0, head),
                        buffer_slice(&bytes, head, bytes.count - head)};
}

static bool ask_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == task->team.size) {
        round_await_all(schedule);
    } else if (round < task->team.size && round != task->root) {
        struct cut room = cut_head_off(task, recv_block(task, round));

        round_receive(schedule, task, round, room.head);
        round_send(schedule, task, round, buffer_of_bytes(NULL, 0));
        round_receive_ahead(schedule, task, round, room.rest);
    }
    return round <= task->team.size;
}

static bool answer_round(struct schedule *schedule, const struct task *task, int round)
{
    struct cut data = cut_head_off(task, task->send.each);

    if (round == 0)
        round_receive(schedule, task, task->root, buffer_of_bytes(NULL, 0));
    else if (round <= 2)
        round_send(schedule, task, task->root, round == 1 ? data.head : data.rest);
    return round <= 2;
}

static void plan_requests(struct schedule *schedule, const struct task *task, MPI_Count head_bytes)
{
    MPI_Count *kept = plan_memory(schedule, sizeof *kept);
    struct task in_bytes = {.team = task->team, .root = task->root, .state = kept};

    *kept = head_bytes;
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

/* The head is all of the block: P(2α + nβ). */
void gather_on_request(struct schedule *schedule, const struct task *task)
{
    plan_requests(schedule, task, INT64_MAX);
}

void gather_on_request_by_heads(struct schedule *schedule, const struct task *task)
{
    enum {
        SHORT_HEAD = 1 << 10,
        LONG_HEAD = 32 << 10,
        LONG_HEAD_ABOVE = 90 << 10
    };

    plan_requests(schedule, task,
                  buffer_bytes(&task->send.each) > LONG_HEAD_ABOVE ? LONG_HEAD : SHORT_HEAD);
}
