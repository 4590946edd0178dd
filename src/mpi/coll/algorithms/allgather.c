#include "mpi/coll/aggregate/aggregate.h"
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/choice.h"

static bool at_once_round(struct schedule *schedule, const struct task *task, int round)
{
    for (int peer = 0; round == 0 && peer < task->team.size; peer++) {
        if (peer == task->team.rank)
            continue;
        round_isend(schedule, task, peer, task->send.each);
        round_receive(schedule, task, peer, recv_block(task, peer));
    }
    return round == 0;
}

/* α + Pnβ. Also takes a remote team. */
void allgather_at_once(struct schedule *schedule, const struct task *task)
{
    plan_exchange(schedule, task,
                  (struct pattern){IN_RANK_ORDER, FROM_SEND_BUFFER, .make_round = at_once_round});
}

static bool shifted_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;

    if (round + 1 >= team->size)
        return false;

    struct peers peers = shifted_peers(team, round);
    round_isend(schedule, task, peers.to, task->send.each);
    round_receive(schedule, task, peers.from, recv_block(task, peers.from));
    return true;
}

/* Each rank sends its own block to the others in turn: P(α + nβ). */
void allgather_shifted(struct schedule *schedule, const struct task *task)
{
    plan_exchange(
        schedule, task,
        (struct pattern){IN_TURN, FROM_SEND_BUFFER, shifted_round, .peers_in = shifted_peers});
}

static bool ring_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;

    if (round + 1 >= team->size)
        return false;
    round_isend(schedule, task, team_wrap(team, team->rank + 1),
                recv_block(task, team_wrap(team, team->rank - round)));
    round_receive(schedule, task, team_wrap(team, team->rank - 1),
                  recv_block(task, team_wrap(team, team->rank - round - 1)));
    return true;
}

/* Blocks go round from neighbour to neighbour: P(α + nβ). */
void allgather_ring(struct schedule *schedule, const struct task *task)
{
    plan_exchange(schedule, task,
                  (struct pattern){IN_A_RING, FROM_OWN_PLACE, .make_round = ring_round});
}

/* Runs `plan` on a packed copy of `recv` whose block 0 is block `rotation`. */
static void plan_on_packed(struct schedule *schedule, const struct task *task, algorithm *plan,
                           int rotation)
{
    const struct team *team = &task->team;
    struct task packed = *task;

    packed.recv = plan_packed(schedule, &task->recv, team->size, rotation);
    plan_copy(schedule, recv_block(&packed, team_wrap(team, team->rank - rotation)),
              recv_block(task, team->rank));
    plan(schedule, &packed);
    plan_rotation(schedule, &(struct task){*team, rotation, packed.recv, .recv = task->recv});
}

/* Open MPI sends several irregular blocks from where they lie, so our copies of them are free. */
static void plan_as_if_in_place(struct schedule *schedule, const struct task *task, algorithm *plan)
{
    if (task->recv.each.type->is_dense)
        plan_for_free(schedule, task, plan);
    else
        plan(schedule, task);
}

static bool bruck_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int distance = 1 << round;
    int count = smaller(distance, team->size - distance);

    if (count <= 0)
        return false;
    round_isend(schedule, task, team_wrap(team, team->rank - distance), recv_span(task, 0, count));
    round_receive(schedule, task, team_wrap(team, team->rank + distance),
                  recv_span(task, distance, distance + count));
    return true;
}

static void plan_bruck_rounds(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, bruck_round, task);
}

/* α log P + Pnβ, for any P. */
void allgather_bruck(struct schedule *schedule, const struct task *task)
{
    plan_on_packed(schedule, task, plan_bruck_rounds, task->team.rank);
}

void allgather_bruck_in_place(struct schedule *schedule, const struct task *task)
{
    plan_as_if_in_place(schedule, task, allgather_bruck);
}

int doubling_relay_peer(const struct team *team, int distance, int relay)
{
    int half = distance >> relay;
    int with_partner = team->size - ((team->rank & -distance) + distance);

    if (half == 0 || team->rank & distance)
        return -1;
    /* In each run of 2·half ranks, the first `with_partner` have the data by now. */
    int lower = team->rank % half;
    return lower < with_partner && lower + half >= with_partner ? team->rank ^ half : -1;
}

static bool doubling_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int rounds_per_step = is_power_of_two(team->size) ? 1 : DOUBLING_RELAYS;
    int distance = 1 << round / rounds_per_step;
    int relay = round % rounds_per_step;
    int ours = team->rank & -distance;
    int theirs = ours ^ distance;

    if (distance >= team->size)
        return false;

    int peer = relay == 0 ? team->rank ^ distance : doubling_relay_peer(team, distance, relay);
    if (peer < 0 || peer >= team->size)
        return true;
    if (relay == 0)
        round_isend(schedule, task, peer, recv_span(task, ours, ours + distance));
    if (relay == 0 || peer < team->rank)
        round_receive(schedule, task, peer, recv_span(task, theirs, theirs + distance));
    else
        round_send(schedule, task, peer, recv_span(task, theirs, theirs + distance));
    return true;
}

static void plan_doubling_rounds(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, doubling_round, task);
}

/* α log P + Pnβ for P a power of two, and up to twice the messages otherwise. */
void allgather_doubling(struct schedule *schedule, const struct task *task)
{
    if (task->recv.list)
        plan_on_packed(schedule, task, plan_doubling_rounds, 0);
    else
        plan_doubling_rounds(schedule, task);
}

/* The two blocks that a rank has gained when that round ends. */
static struct buffer pair_gained(const struct task *task, int round)
{
    const struct team *team = &task->team;
    int first = team_wrap(team, (team->rank & ~1) + facing(team, round) * ((round + 1) & ~1));

    return recv_span(task, first, first + 2);
}

static bool neighbours_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int peer = team_wrap(team, team->rank + facing(team, round));

    if (round >= team->size / 2)
        return false;
    round_isend(schedule, task, peer,
                round == 0 ? recv_block(task, team->rank) : pair_gained(task, round - 1));
    round_receive(schedule, task, peer,
                  round == 0 ? recv_block(task, peer) : pair_gained(task, round));
    return true;
}

static void plan_neighbours_rounds(struct schedule *schedule, const struct task *task)
{
    plan_exchange(
        schedule, task,
        (struct pattern){WITH_NEIGHBOURS, FROM_OWN_PLACE, .make_round = neighbours_round});
}

static void neighbours_on_packed(struct schedule *schedule, const struct task *task)
{
    plan_on_packed(schedule, task, plan_neighbours_rounds, 0);
}

/* Neighbours swap two blocks at a time: Pα/2 + Pnβ. P must be even. */
void allgather_neighbours(struct schedule *schedule, const struct task *task)
{
    if (task->recv.list)
        plan_as_if_in_place(schedule, task, neighbours_on_packed);
    else
        plan_neighbours_rounds(schedule, task);
}

static void gather_and_bcast_packed(struct schedule *schedule, const struct task *task)
{
    struct team team = task->team;
    struct blocks packed = plan_packed(schedule, &task->recv, team.size, 0);

    plan_selected(schedule, CHOICE_GATHERV, &(struct task){team, 0, task->send, .recv = packed});
    plan_selected(
        schedule, TUNE_BCAST,
        &(struct task){team, 0, .recv.each = blocks_span(&packed, team.size, 0, team.size)});
    plan_rotation(schedule, &(struct task){team, 0, packed, .recv = task->recv});
}

/* Rank 0 gathers the blocks, and broadcasts them without the gaps that may lie between them. */
void allgather_gather_bcast(struct schedule *schedule, const struct task *task)
{
    plan_as_if_in_place(schedule, task, gather_and_bcast_packed);
}

/* A place in the blocks, which are walked backwards round the ring. */
struct cursor {
    int block, blocks_left;
    MPI_Count offset;
};

struct piece_ring {
    MPI_Count piece_bytes;
    struct cursor sending, receiving;
};

/* An empty piece if the cursor has reached its end. */
static struct buffer next_piece(const struct task *task, struct cursor *cursor, MPI_Count bytes)
{
    struct buffer block = bytes_of_dense(recv_block(task, cursor->block));

    while (cursor->blocks_left > 0 && cursor->offset == block.count) {
        *cursor =
            (struct cursor){team_wrap(&task->team, cursor->block - 1), cursor->blocks_left - 1, 0};
        block = bytes_of_dense(recv_block(task, cursor->block));
    }
    MPI_Count left = cursor->blocks_left > 0 ? block.count - cursor->offset : 0;
    struct buffer piece = buffer_slice(&block, cursor->offset, left < bytes ? left : bytes);
    cursor->offset += piece.count;
    return piece;
}

static bool piece_ring_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    struct piece_ring *ring = task->state;
    int left = team_wrap(team, team->rank - 1);

    if (round == 0) {
        ring->sending = (struct cursor){team->rank, team->size - 1, 0};
        ring->receiving = (struct cursor){left, team->size - 1, 0};
    }
    /* A rank whose own block is empty has nothing to pass on until it has received a piece. */
    bool lags = round == 0 && bytes_of_dense(recv_block(task, team->rank)).count == 0;
    struct buffer in = next_piece(task, &ring->receiving, ring->piece_bytes);
    struct buffer out = next_piece(task, &ring->sending, lags ? 0 : ring->piece_bytes);
    if (out.count > 0)
        round_isend(schedule, task, team_wrap(team, team->rank + 1), out);
    if (in.count > 0)
        round_receive(schedule, task, left, in);
    return out.count > 0 || in.count > 0;
}

static void plan_piece_ring_rounds(struct schedule *schedule, const struct task *task)
{
    const struct piece_ring *ring = task->state;

    plan_exchange(schedule, task,
                  (struct pattern){IN_A_RING, FROM_OWN_PLACE, piece_ring_round,
                                   .piece_bytes = ring->piece_bytes});
}

static void plan_piece_ring(struct schedule *schedule, const struct task *task,
                            MPI_Count piece_bytes)
{
    struct piece_ring *ring = plan_memory(schedule, sizeof *ring);
    struct task with_ring = *task;

    ring->piece_bytes = piece_bytes;
    with_ring.state = ring;
    if (task->recv.each.type->is_dense)
        plan_piece_ring_rounds(schedule, &with_ring);
    else
        plan_on_packed(schedule, &with_ring, plan_piece_ring_rounds, 0);
}

/* A pipelined ring, so that one large block does not hold up every step. */
void allgather_ring_in_32k(struct schedule *schedule, const struct task *task)
{
    plan_piece_ring(schedule, task, 32 << 10);
}

/* The same, in pieces as large as the smallest block. */
void allgather_ring_in_long_pieces(struct schedule *schedule, const struct task *task)
{
    enum {
        LEAST_PIECE_BYTES = 256 << 10
    };
    MPI_Count bytes = INT64_MAX;

    for (int i = 0; i < task->team.size; i++) {
        struct buffer block = recv_block(task, i);
        if (buffer_bytes(&block) < bytes)
            bytes = buffer_bytes(&block);
    }
    plan_piece_ring(schedule, task, bytes < LEAST_PIECE_BYTES ? LEAST_PIECE_BYTES : bytes);
}
