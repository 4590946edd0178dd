/* Gathers and scatters in which the root deals with every rank itself. */
#include "mpi/coll/algorithms/algorithms.h"

/* How the root goes about it. */
struct manner {
    bool is_in_turn; /* one rank at a time: P(α + nβ), against α + Pnβ */
    bool is_irregular;
};

static const struct manner at_once = {0};
static const struct manner in_turn = {.is_in_turn = true};
static const struct manner irregular_at_once = {.is_irregular = true};
static const struct manner irregular_in_turn = {.is_in_turn = true, .is_irregular = true};

static bool is_sent(const struct task *task, struct buffer block)
{
    const struct manner *manner = task->state;

    return !manner->is_irregular || !is_left_out(&block);
}

typedef void dealing(struct schedule *schedule, const struct task *task, int peer);

static bool root_round(struct schedule *schedule, const struct task *task, int round, dealing *deal)
{
    const struct manner *manner = task->state;
    int peers_a_round = manner->is_in_turn ? 1 : task->team.size;
    int first = round * peers_a_round;

    if (first >= task->team.size)
        return false;
    for (int peer = first; peer < first + peers_a_round; peer++)
        deal(schedule, task, peer);
    return true;
}

static void take_block(struct schedule *schedule, const struct task *task, int peer)
{
    struct buffer room = recv_block(task, peer);

    if (peer == task->team.rank)
        round_copy(schedule, room, task->send.each);
    else if (is_sent(task, room))
        round_receive(schedule, task, peer, room);
}

static void send_in_manner(struct schedule *schedule, const struct task *task, int to,
                           struct buffer block)
{
    const struct manner *manner = task->state;

    if (is_sent(task, block))
        (manner->is_in_turn ? round_send : round_isend)(schedule, task, to, block);
}

static void give_block(struct schedule *schedule, const struct task *task, int peer)
{
    if (peer == task->team.rank)
        round_copy(schedule, task->recv.each, send_block(task, peer));
    else
        send_in_manner(schedule, task, peer, send_block(task, peer));
}

static bool gather_round(struct schedule *schedule, const struct task *task, int round)
{
    if (task->team.rank == task->root)
        return root_round(schedule, task, round, take_block);
    if (round == 0)
        send_in_manner(schedule, task, task->root, task->send.each);
    return round == 0;
}

static bool scatter_round(struct schedule *schedule, const struct task *task, int round)
{
    if (task->team.rank == task->root)
        return root_round(schedule, task, round, give_block);
    if (round == 0 && is_sent(task, task->recv.each))
        round_receive(schedule, task, task->root, task->recv.each);
    return round == 0;
}

static void plan_linear(struct schedule *schedule, const struct task *task,
                        round_function *make_round, const struct manner *manner)
{
    struct task with_manner = *task;

    with_manner.state = (void *)manner;
    plan_phase(schedule, make_round, &with_manner);
}

void gather_linear(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, gather_round, &at_once);
}

void gather_in_turn(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, gather_round, &in_turn);
}

void gatherv_linear(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, gather_round, &irregular_at_once);
}

void gatherv_in_turn(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, gather_round, &irregular_in_turn);
}

void scatter_linear(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, scatter_round, &at_once);
}

void scatter_in_turn(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, scatter_round, &in_turn);
}

void scatterv_linear(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, scatter_round, &irregular_at_once);
}

void scatterv_in_turn(struct schedule *schedule, const struct task *task)
{
    plan_linear(schedule, task, scatter_round, &irregular_in_turn);
}
