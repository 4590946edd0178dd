#include "mpi/coll/algorithms/algorithms.h"

static struct buffer all_of(const struct task *task, const struct blocks *blocks)
{
    return blocks_span(blocks, task->team.size, 0, task->team.size);
}

struct blocks plan_blocks_like(struct schedule *schedule, const struct blocks *like, int count)
{
    struct buffer whole = blocks_span(like, count, 0, count);
    struct buffer room = plan_scratch(schedule, &whole, whole.count);
    struct blocks blocks = blocks_cut_from(room, like->each.count);

    if (like->list)
        blocks.list = plan_packed_list(schedule, like->list, room, 0);
    return blocks;
}

void plan_reduce_then_scatter(struct schedule *schedule, const struct task *task, algorithm *reduce,
                              algorithm *scatter)
{
    struct task reduction = {.team = task->team, .send.each = all_of(task, &task->send)};
    struct task result = {.team = task->team, .recv = task->recv};

    if (task->team.rank == 0) {
        result.send = plan_blocks_like(schedule, &task->send, task->team.size);
        reduction.recv.each = all_of(task, &result.send);
    }
    reduce(schedule, &reduction);
    scatter(schedule, &result);
}

static bool pairwise_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int to = team_wrap(team, team->rank + round + 1);

    if (round + 1 >= team->size)
        return false;
    round_isend(schedule, task, to, send_block(task, to));
    round_receive_operand(schedule, task, team_wrap(team, team->rank - round - 1), task->recv.each,
                          FROM_THE_LEFT);
    return true;
}

/* P(α + nβ). */
void reduce_scatter_pairwise(struct schedule *schedule, const struct task *task)
{
    struct task own = {.team = task->team, .send.each = send_block(task, task->team.rank)};

    if (!schedule->op->is_commutative) {
        reduce_scatter_doubling(schedule, task);
        return;
    }
    own.recv.each = plan_partial_result(schedule, &own, false);
    own.send = task->send;
    plan_phase(schedule, pairwise_round, &own);
    plan_copy(schedule, task->recv.each, own.recv.each);
}

/* The blocks of `recv` on either side of those of a subtree, and their places in a parcel. */
struct outside {
    struct buffer below, above;
    struct buffer parcel, parcel_below, parcel_above;
};

static struct outside outside_of(const struct task *task, int first, int count, struct buffer room)
{
    struct outside outside = {.below = recv_span(task, 0, first),
                              .above = recv_span(task, first + count, task->team.size)};

    outside.parcel = buffer_slice(&room, 0, outside.below.count + outside.above.count);
    outside.parcel_below = buffer_slice(&room, 0, outside.below.count);
    outside.parcel_above = buffer_slice(&room, outside.below.count, outside.above.count);
    return outside;
}

/* `send.each` is room for two parcels. A step exchanges, then relays, then folds. */
static bool doubling_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int distance = 1 << round / (DOUBLING_RELAYS + 1);
    int relay = round % (DOUBLING_RELAYS + 1);
    int ours = team->rank & -distance;
    int theirs = ours ^ distance;
    int peer = relay == 0 ? team->rank ^ distance : doubling_relay_peer(team, distance, relay);
    bool is_folding = relay == DOUBLING_RELAYS;

    if (distance >= team->size)
        return false;
    if (theirs >= team->size || (!is_folding && (peer < 0 || peer >= team->size)))
        return true;

    MPI_Count half = task->send.each.count / 2;
    struct outside in = outside_of(task, theirs, distance, task->send.each);
    if (is_folding) {
        round_fold(schedule, in.below, in.parcel_below, side_of_peer(task, theirs));
        round_fold(schedule, in.above, in.parcel_above, side_of_peer(task, theirs));
        return true;
    }
    if (relay == 0) {
        struct outside out =
            outside_of(task, ours, distance, buffer_slice(&task->send.each, half, half));
        round_copy(schedule, out.parcel_below, out.below);
        round_copy(schedule, out.parcel_above, out.above);
        round_isend(schedule, task, peer, out.parcel);
    }
    if (relay == 0 || peer < team->rank)
        round_receive(schedule, task, peer, in.parcel);
    else
        round_send(schedule, task, peer, in.parcel);
    return true;
}

/* Partners exchange all the blocks but their own subtrees': (α + Pnβ) log P. */
void reduce_scatter_doubling(struct schedule *schedule, const struct task *task)
{
    struct buffer operands = all_of(task, &task->send);
    struct task work = {.team = task->team,
                        .send.each = plan_scratch(schedule, &operands, 2 * operands.count),
                        .recv = plan_blocks_like(schedule, &task->send, task->team.size)};

    plan_copy(schedule, all_of(task, &work.recv), operands);
    plan_phase(schedule, doubling_round, &work);
    plan_copy(schedule, task->recv.each, recv_block(&work, task->team.rank));
}

static bool reversal_round(struct schedule *schedule, const struct task *task, int round)
{
    for (int i = 0; round == 0 && i < task->team.size; i++)
        round_copy(schedule, recv_block(task, reverse_bits(i, task->team.size)),
                   send_block(task, i));
    return round == 0;
}

/* α log P + Pnβ, for equal blocks and P a power of two. Other cases double. */
void reduce_scatter_halving(struct schedule *schedule, const struct task *task)
{
    struct task work = {.team = task->team, .send = task->send};

    if (task->send.list || !is_power_of_two(task->team.size)) {
        reduce_scatter_doubling(schedule, task);
        return;
    }
    work.recv = plan_blocks_like(schedule, &task->send, task->team.size);
    plan_phase(schedule, reversal_round, &work);
    plan_phase(schedule, halving_round, &work);
    plan_copy(schedule, task->recv.each,
              recv_block(&work, reverse_bits(task->team.rank, task->team.size)));
}
