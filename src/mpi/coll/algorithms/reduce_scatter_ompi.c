/* Open MPI's reduce-scatters, of which MPICH has the far halving too. */
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/players.h"

/* Each algorithm folds into `recv`, a copy of all the rank's operands. */
static struct task plan_working_copy(struct schedule *schedule, const struct task *task)
{
    int size = task->team.size;
    struct task work = {task->team, NO_ROOT, .recv = plan_blocks_like(schedule, &task->send, size)};

    plan_copy(schedule, recv_span(&work, 0, size), blocks_span(&task->send, size, 0, size));
    return work;
}

/* An even round posts one receive and waits for the one before; an odd round passes that on. */
static bool ring_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int step = round / 2;
    bool is_last = step == team->size - 1;

    if (step == team->size)
        return false;

    int going = team_wrap(team, team->rank - 1 - step);
    if (round % 2 == 0 && !is_last)
        round_receive_operand_ahead(schedule, task, team_wrap(team, team->rank - 1),
                                    recv_block(task, team_wrap(team, going - 1)), FROM_THE_LEFT);
    if (round % 2 == 0 && step > 0)
        round_await_oldest(schedule);
    if (round % 2 == 1 && !is_last)
        round_send(schedule, task, team_wrap(team, team->rank + 1), recv_block(task, going));
    return true;
}

/* P(α + nβ). */
void reduce_scatter_ring(struct schedule *schedule, const struct task *task)
{
    if (!schedule->op->is_commutative) {
        reduce_scatter_butterfly(schedule, task);
        return;
    }

    struct task work = plan_working_copy(schedule, task);
    plan_phase(schedule, ring_round, &work);
    plan_copy(schedule, task->recv.each, recv_block(&work, task->team.rank));
}

/* The blocks of `count` players, and of the ranks that sit out for them. */
static struct buffer blocks_of_players(const struct task *task, int first, int count)
{
    int pairs = pair_count(task);
    int end = first + count;

    return recv_span(task, first + smaller(first, pairs), end + smaller(end, pairs));
}

/* An even round gives half away, and an odd one waits for the other half. Empty ones stay put. */
static bool far_halving_round(struct schedule *schedule, const struct task *task, int round)
{
    int distance = player_count(task) >> (round / 2 + 1);
    int player = own_player(task);

    if (distance == 0)
        return false;
    if (round % 2 == 1) {
        round_await_all(schedule);
        return true;
    }

    int peer = rank_of_player(task, player ^ distance);
    struct buffer kept = blocks_of_players(task, player & -distance, distance);
    struct buffer given = blocks_of_players(task, (player ^ distance) & -distance, distance);
    if (kept.count > 0)
        round_receive_operand_ahead(schedule, task, peer, kept, FROM_THE_LEFT);
    if (given.count > 0)
        round_send(schedule, task, peer, given);
    return true;
}

/* α log P + Pnβ. The farthest partner comes first, which leaves each player with its own blocks. */
void reduce_scatter_far_halving(struct schedule *schedule, const struct task *task)
{
    int rank = task->team.rank;
    bool is_paired = rank < 2 * pair_count(task);

    if (!schedule->op->is_commutative) {
        reduce_scatter_butterfly(schedule, task);
        return;
    }
    if (task->send.total == 0)
        return;

    struct task work = plan_working_copy(schedule, task);
    struct buffer even_block = recv_block(&work, rank & ~1);
    if (is_paired)
        plan_phase(schedule, pair_up_round, &work);
    if (own_player(&work) != SITS_OUT)
        plan_phase(schedule, far_halving_round, &work);
    if (is_paired && even_block.count > 0)
        plan_handover(schedule, task->team, rank | 1, even_block, rank & ~1, even_block);
    plan_copy(schedule, task->recv.each, recv_block(&work, rank));
}

static int mirror_of(const struct task *task, int player)
{
    return reverse_bits(player, player_count(task));
}

/* A player closes in on the blocks of its mirror. */
static bool near_halving_round(struct schedule *schedule, const struct task *task, int round)
{
    int count = player_count(task) >> (round + 1);

    if (count == 0)
        return false;

    int peer = rank_of_player(task, own_player(task) ^ 1 << round);
    int kept = mirror_of(task, own_player(task)) & -count;
    round_isend(schedule, task, peer, blocks_of_players(task, kept ^ count, count));
    round_receive_operand(schedule, task, peer, blocks_of_players(task, kept, count),
                          side_of_peer(task, peer));
    return true;
}

/* A player serves the rank that sits out for its mirror, and then swaps with the mirror. */
static bool deliver_round(struct schedule *schedule, const struct task *task, int round)
{
    int rank = task->team.rank;
    int mirror = mirror_of(task, own_player(task));
    int peer = rank_of_player(task, mirror);

    if (round == 0 && mirror < pair_count(task))
        round_send(schedule, task, peer - 1, recv_block(task, peer - 1));
    if (round == 1 && peer != rank) {
        round_isend(schedule, task, peer, recv_block(task, peer));
        round_receive(schedule, task, peer, recv_block(task, rank));
    }
    return round <= 1;
}

/* α log P + Pnβ. The nearest partner comes first, which keeps the operands in order. */
void reduce_scatter_butterfly(struct schedule *schedule, const struct task *task)
{
    struct task work = plan_working_copy(schedule, task);
    int rank = task->team.rank;
    struct buffer own = recv_block(&work, rank);

    if (rank < 2 * pair_count(task))
        plan_phase(schedule, pair_up_round, &work);
    if (own_player(&work) == SITS_OUT) {
        int server = rank_of_player(&work, mirror_of(&work, rank / 2));
        plan_handover(schedule, task->team, server, own, rank, own);
    } else {
        plan_phase(schedule, near_halving_round, &work);
        plan_phase(schedule, deliver_round, &work);
    }
    plan_copy(schedule, task->recv.each, own);
}
