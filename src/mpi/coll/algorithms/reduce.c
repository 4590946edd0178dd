/* Reductions to one rank. */
#include "mpi/coll/algorithms/algorithms.h"

struct buffer plan_partial_result(struct schedule *schedule, const struct task *task, bool is_root)
{
    const struct buffer *own = &task->send.each;
    struct buffer sum = is_root ? task->recv.each : plan_scratch(schedule, own, own->count);

    plan_copy(schedule, sum, *own);
    return sum;
}

static bool at_once_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round > 0)
        return false;
    for (int peer = task->root - 1; peer >= 0; peer--)
        round_receive_operand(schedule, task, peer, task->recv.each, FROM_THE_LEFT);
    for (int peer = task->root + 1; peer < task->team.size; peer++)
        round_receive_operand(schedule, task, peer, task->recv.each, FROM_THE_RIGHT);
    return true;
}

/* α + Pnβ. */
void reduce_at_once(struct schedule *schedule, const struct task *task)
{
    if (task->team.rank != task->root) {
        gather_linear(schedule, task);
        return;
    }
    plan_copy(schedule, task->recv.each, task->send.each);
    plan_phase(schedule, at_once_round, task);
}

static bool in_order_round(struct schedule *schedule, const struct task *task, int round)
{
    int peer = task->team.size - 1 - round;

    if (peer < 0)
        return false;
    if (peer == task->root && round == 0)
        round_copy(schedule, task->recv.each, task->send.each);
    else if (peer == task->root)
        round_fold(schedule, task->recv.each, task->send.each, FROM_THE_LEFT);
    else if (round == 0)
        round_receive(schedule, task, peer, task->recv.each);
    else
        round_receive_operand(schedule, task, peer, task->recv.each, FROM_THE_LEFT);
    return true;
}

/* The root hears from one rank at a time, the last first: P(α + nβ). */
void reduce_in_order(struct schedule *schedule, const struct task *task)
{
    struct task apart = *task;

    if (task->team.rank != task->root) {
        plan_handover(schedule, task->team, task->team.rank, task->send.each, task->root,
                      task->recv.each);
        return;
    }
    if (task->send.each.address == task->recv.each.address)
        apart.send.each = plan_partial_result(schedule, task, false);
    plan_phase(schedule, in_order_round, &apart);
}

static bool binomial_round(struct schedule *schedule, const struct task *task, int round)
{
    int rank = task->team.rank;
    int bit = 1 << round;

    if (bit >= task->team.size || rank & (bit - 1))
        return false;
    if (rank & bit)
        round_send(schedule, task, rank - bit, task->recv.each);
    else if (rank + bit < task->team.size)
        round_receive_operand(schedule, task, rank + bit, task->recv.each, FROM_THE_RIGHT);
    return true;
}

/* Round 0 hears from all the children at once, and round 1 tells the parent. */
static bool fournomial_round(struct schedule *schedule, const struct task *task, int round)
{
    int rank = task->team.rank;
    int place = 1;

    for (; place < task->team.size && rank % (4 * place) == 0; place *= 4) {
        int end = smaller(rank + 4 * place, task->team.size);
        for (int child = rank + place; round == 0 && child < end; child += place)
            round_receive_operand(schedule, task, child, task->recv.each, FROM_THE_RIGHT);
    }
    if (round == 1 && rank > 0)
        round_send(schedule, task, rank - rank % (4 * place), task->recv.each);
    return round <= 1;
}

/* Only a tree rooted at rank 0 keeps the operands in order. */
static void reduce_up_tree(struct schedule *schedule, const struct task *task,
                           round_function *make_round, int radix)
{
    int top = schedule->op->is_commutative ? task->root : 0;
    struct task tree = {.team = team_rooted(task->team, top), .recv = task->send};
    bool is_leaf = tree.team.rank % radix != 0;

    if (task->send.each.count == 0)
        return;
    if (!is_leaf)
        tree.recv.each = plan_partial_result(schedule, task, task->team.rank == task->root);
    plan_phase(schedule, make_round, &tree);
    plan_handover(schedule, task->team, top, tree.recv.each, task->root, task->recv.each);
}

/* (α + nβ) log P. */
void reduce_binomial(struct schedule *schedule, const struct task *task)
{
    reduce_up_tree(schedule, task, binomial_round, 2);
}

/* (α + 3nβ) log P / 2. */
void reduce_4nomial(struct schedule *schedule, const struct task *task)
{
    reduce_up_tree(schedule, task, fournomial_round, 4);
}
