/* Scans. An exclusive one leaves out the rank's own operand, and gives rank 0 no result. */
#include "mpi/coll/algorithms/algorithms.h"

/* `task->root` is the nearest lower rank whose operand is folded in rather than taken as it is. */
static bool at_once_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round > 0)
        return false;
    for (int peer = task->team.rank - 1; peer >= 0; peer--) {
        if (peer > task->root)
            round_receive(schedule, task, peer, task->recv.each);
        else
            round_receive_operand(schedule, task, peer, task->recv.each, FROM_THE_LEFT);
    }
    for (int peer = task->team.rank + 1; peer < task->team.size; peer++)
        round_isend(schedule, task, peer, task->send.each);
    return true;
}

/* Every rank sends to every higher one: α + Pnβ. */
void scan_at_once(struct schedule *schedule, const struct task *task)
{
    struct task inclusive = *task;

    inclusive.root = task->team.rank - 1;
    plan_copy(schedule, task->recv.each, task->send.each);
    plan_phase(schedule, at_once_round, &inclusive);
}

void exscan_at_once(struct schedule *schedule, const struct task *task)
{
    struct task exclusive = *task;

    exclusive.root = task->team.rank - 2;
    if (task->send.each.address == task->recv.each.address)
        exclusive.send.each = plan_partial_result(schedule, task, false);
    plan_phase(schedule, at_once_round, &exclusive);
}

struct doubling_scan {
    struct buffer total; /* of the run of ranks that ours has heard from, on both sides */
    struct buffer incoming;
    bool is_exclusive;
};

/* An even round swaps totals with the partner, and an odd one folds in what came. */
static bool doubling_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct doubling_scan *scan = task->state;
    int rank = task->team.rank;
    int bit = 1 << round / 2;
    int peer = rank ^ bit;

    if (bit >= task->team.size)
        return false;
    if (peer >= task->team.size)
        return true;
    if (round % 2 == 0) {
        round_isend(schedule, task, peer, scan->total);
        round_receive(schedule, task, peer, scan->incoming);
        return true;
    }

    bool has_result = !scan->is_exclusive || rank % bit != 0;
    if (peer < rank && has_result)
        round_fold(schedule, task->recv.each, scan->incoming, FROM_THE_LEFT);
    else if (peer < rank)
        round_copy(schedule, task->recv.each, scan->incoming);
    round_fold(schedule, scan->total, scan->incoming, side_of_peer(task, peer));
    return true;
}

static void plan_doubling(struct schedule *schedule, const struct task *task, bool is_exclusive)
{
    struct doubling_scan *scan = plan_memory(schedule, sizeof *scan);

    scan->total = plan_partial_result(schedule, task, false);
    scan->incoming = plan_scratch(schedule, &scan->total, scan->total.count);
    scan->is_exclusive = is_exclusive;
    if (!is_exclusive)
        plan_copy(schedule, task->recv.each, task->send.each);
    plan_phase(schedule, doubling_round,
               &(struct task){task->team, .recv = task->recv, .state = scan});
}

/* (α + nβ) log P. */
void scan_doubling(struct schedule *schedule, const struct task *task)
{
    plan_doubling(schedule, task, false);
}

void exscan_doubling(struct schedule *schedule, const struct task *task)
{
    plan_doubling(schedule, task, true);
}

static bool fold_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == 0)
        round_fold(schedule, task->recv.each, task->send.each, FROM_THE_LEFT);
    return round == 0;
}

void plan_prepending(struct schedule *schedule, struct buffer sum, struct buffer operand)
{
    plan_phase(schedule, fold_round, &(struct task){.send.each = operand, .recv.each = sum});
}

/* Receives `before` from the rank below, and passes `sum` to the one above once it includes that.
 */
static void plan_link(struct schedule *schedule, struct team team, struct buffer before,
                      struct buffer sum)
{
    if (team.rank > 0)
        plan_handover(schedule, team, team.rank - 1, before, team.rank, before);
    if (team.rank > 0 && sum.type)
        plan_prepending(schedule, sum, before);
    if (team.rank + 1 < team.size)
        plan_handover(schedule, team, team.rank, sum, team.rank + 1, sum);
}

/* P(α + nβ). */
void scan_chain(struct schedule *schedule, const struct task *task)
{
    struct buffer sum = plan_partial_result(schedule, task, true);

    plan_link(schedule, task->team, plan_scratch(schedule, &sum, sum.count), sum);
}

void exscan_chain(struct schedule *schedule, const struct task *task)
{
    struct buffer sum = {0};

    if (task->team.rank == 0)
        sum = task->send.each;
    else if (task->team.rank + 1 < task->team.size)
        sum = plan_partial_result(schedule, task, false);
    plan_link(schedule, task->team, task->recv.each, sum);
}
