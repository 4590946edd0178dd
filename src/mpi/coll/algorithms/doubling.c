/* Reductions by recursive doubling and halving. A task with no root is an allreduce. */
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/players.h"

static struct buffer whole_of(const struct task *task)
{
    return buffer_slice(&task->recv.each, 0, task->recv.total);
}

bool pair_up_round(struct schedule *schedule, const struct task *task, int round)
{
    int mate = task->team.rank ^ 1;

    if (round == 0 && own_player(task) == SITS_OUT)
        round_send(schedule, task, mate, whole_of(task));
    else if (round == 0)
        round_receive_operand(schedule, task, mate, whole_of(task), side_of_peer(task, mate));
    return round == 0;
}

/* The two fold half each, and then the one that sits out gives its half to the other. */
static bool pair_up_by_halves_round(struct schedule *schedule, const struct task *task, int round)
{
    int mate = task->team.rank ^ 1;
    bool sits_out = own_player(task) == SITS_OUT;
    struct buffer whole = whole_of(task);
    struct buffer players = buffer_slice(&whole, 0, whole.count / 2);
    struct buffer others = buffer_slice(&whole, players.count, whole.count - players.count);

    if (round == 0) {
        round_isend(schedule, task, mate, sits_out ? players : others);
        round_receive_operand(schedule, task, mate, sits_out ? others : players,
                              side_of_peer(task, mate));
    } else if (round == 1 && sits_out) {
        round_send(schedule, task, mate, others);
    } else if (round == 1) {
        round_receive(schedule, task, mate, others);
    }
    return round <= 1;
}

static bool doubling_round(struct schedule *schedule, const struct task *task, int round)
{
    if (1 << round >= player_count(task))
        return false;

    int peer = rank_of_player(task, own_player(task) ^ 1 << round);
    round_isend(schedule, task, peer, whole_of(task));
    round_receive_operand(schedule, task, peer, whole_of(task), side_of_peer(task, peer));
    return true;
}

/* What the player is left with after that many halvings. */
static struct buffer share_after(const struct task *task, int player, int halvings)
{
    int first = 0;
    int count = player_count(task);

    for (int bit = 0; bit < halvings; bit++) {
        count /= 2;
        first += (player >> bit & 1) * count;
    }
    return blocks_span(&task->recv, player_count(task), first, first + count);
}

bool halving_round(struct schedule *schedule, const struct task *task, int round)
{
    if (1 << round >= player_count(task))
        return false;

    int player = own_player(task);
    int other = player ^ 1 << round;
    int peer = rank_of_player(task, other);
    round_isend(schedule, task, peer, share_after(task, other, round + 1));
    round_receive_operand(schedule, task, peer, share_after(task, player, round + 1),
                          side_of_peer(task, peer));
    return true;
}

/* Undoes the halvings, last first. With a root, shares only move towards it. */
static bool regather_round(struct schedule *schedule, const struct task *task, int round)
{
    int bit = floor_log2(task->team.size) - 1 - round;

    if (bit < 0)
        return false;

    int player = own_player(task);
    int other = player ^ 1 << bit;
    int peer = rank_of_player(task, other);
    int astray = task->root == NO_ROOT ? 0 : (player ^ player_of_rank(task, task->root)) >> bit;
    if (task->root == NO_ROOT)
        round_isend(schedule, task, peer, share_after(task, player, bit + 1));
    if (astray == 0)
        round_receive(schedule, task, peer, share_after(task, other, bit + 1));
    else if (astray == 1)
        round_send(schedule, task, peer, share_after(task, player, bit + 1));
    return true;
}

static void plan_among_players(struct schedule *schedule, const struct task *task, int root,
                               round_function *pair_up, bool halves)
{
    int rank = task->team.rank;
    struct buffer sum = plan_partial_result(schedule, task, root == NO_ROOT || root == rank);
    struct task game = {task->team, root,
                        .recv = blocks_cut_from(sum, sum.count / player_count(task))};
    bool is_paired = rank < 2 * pair_count(task);

    if (is_paired)
        plan_phase(schedule, pair_up, &game);
    if (own_player(&game) != SITS_OUT)
        plan_phase(schedule, halves ? halving_round : doubling_round, &game);
    if (own_player(&game) != SITS_OUT && halves)
        plan_phase(schedule, regather_round, &game);
    if (is_paired && root == NO_ROOT)
        plan_handover(schedule, task->team, rank | 1, sum, rank & ~1, sum);
}

/* (α + nβ) log P. */
void allreduce_doubling(struct schedule *schedule, const struct task *task)
{
    plan_among_players(schedule, task, NO_ROOT, pair_up_round, false);
}

/* Rabenseifner's: 2α log P + 2nβ. */
void allreduce_halving(struct schedule *schedule, const struct task *task)
{
    plan_among_players(schedule, task, NO_ROOT, pair_up_round, true);
}

void reduce_halving(struct schedule *schedule, const struct task *task)
{
    plan_among_players(schedule, task, task->root, pair_up_round, true);
}

/* The same as those two, but for how the ranks past a power of two pair up. */
void allreduce_halving_throughout(struct schedule *schedule, const struct task *task)
{
    plan_among_players(schedule, task, NO_ROOT, pair_up_by_halves_round, true);
}

void reduce_halving_throughout(struct schedule *schedule, const struct task *task)
{
    plan_among_players(schedule, task, task->root, pair_up_by_halves_round, true);
}
