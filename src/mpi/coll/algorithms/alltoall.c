#include "mpi/coll/algorithms/algorithms.h"

#include "mpi/coll/aggregate/aggregate.h"
#include "mpi/coll/on_core.h"

enum {
    FEWEST_RANKS_TO_COUNT_COPIES = 2048 + 1
};

static void offer(struct schedule *schedule, const struct task *task, int to)
{
    struct buffer block = send_block(task, to);

    if (!task->recv.list || !is_left_out(&block))
        round_isend(schedule, task, to, block);
}

static void expect(struct schedule *schedule, const struct task *task, int from)
{
    struct buffer room = recv_block(task, from);

    if (!task->recv.list || !is_left_out(&room))
        round_receive(schedule, task, from, room);
}

static void keep_own_block(struct schedule *schedule, const struct task *task)
{
    if (task->team.rank != NOT_IN_TEAM)
        plan_copy(schedule, recv_block(task, task->team.rank), send_block(task, task->team.rank));
}

/* Receives from the ranks `first` to `end` - 1 strides after ours; sends to those as far before. */
static void exchange_at_strides(struct schedule *schedule, const struct task *task, int first,
                                int end, long stride)
{
    const struct team *team = &task->team;
    int origin = team->rank == NOT_IN_TEAM ? 0 : team->rank;
    int nearest = (int)(first * stride % team->size);

    for (int i = first, distance = nearest; i < end; i++) {
        expect(schedule, task, team_wrap(team, origin + distance));
        distance = team_wrap(team, distance + (int)stride);
    }
    for (int i = first, distance = nearest; i < end; i++) {
        offer(schedule, task, team_wrap(team, origin - distance));
        distance = team_wrap(team, distance + (int)stride);
    }
}

static bool at_once_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == 0)
        exchange_at_strides(schedule, task, task->team.rank != NOT_IN_TEAM, task->team.size, 1);
    return round == 0;
}

/* α + Pnβ. Also takes a remote team. */
void alltoall_at_once(struct schedule *schedule, const struct task *task)
{
    keep_own_block(schedule, task);
    plan_exchange(schedule, task, (struct pattern){AT_ONCE, .make_round = at_once_round});
}

static bool rank_order_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round > 0)
        return false;
    for (int from = 0; from < task->team.size; from++) {
        if (from != task->team.rank)
            expect(schedule, task, from);
    }
    for (int to = 0; to < task->team.size; to++) {
        if (to != task->team.rank)
            offer(schedule, task, to);
    }
    return true;
}

/* The same, but all send to rank 0 first. The order tells once a send has an overhead. */
void alltoall_in_rank_order(struct schedule *schedule, const struct task *task)
{
    keep_own_block(schedule, task);
    plan_exchange(schedule, task, (struct pattern){IN_RANK_ORDER, .make_round = rank_order_round});
}

static bool batch_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct batching *batching = task->state;

    exchange_at_strides(schedule, task,
                        round == 0 ? batching->first_distance : round * batching->size,
                        smaller((round + 1) * batching->size, task->team.size), batching->stride);
    return round * batching->size < task->team.size;
}

/* A batch of b peers at a time: αP/b + Pnβ. */
static void plan_batches(struct schedule *schedule, const struct task *task,
                         struct batching batching)
{
    struct batching *kept = plan_memory(schedule, sizeof *kept);
    struct task batched = *task;

    *kept = batching;
    batched.state = kept;
    if (batching.first_distance > 0)
        keep_own_block(schedule, task);
    plan_exchange(schedule, &batched,
                  (struct pattern){IN_BATCHES, .make_round = batch_round, .batching = batching});
}

/* MPICH sends a rank its own block. Where that is not modelled, a copy is nearer the truth. */
void alltoall_by_32(struct schedule *schedule, const struct task *task)
{
    int first_distance = schedule_copies_messages(schedule) ? 0 : 1;

    plan_batches(schedule, task, (struct batching){32, 1, first_distance});
}

static bool are_coprime(int one, int other)
{
    return other == 0 ? one == 1 : are_coprime(other, one % other);
}

/* Strides of the golden section spread each batch evenly, over near ranks and far ones. */
void alltoall_by_32_scattered(struct schedule *schedule, const struct task *task)
{
    int stride = (int)(0.618 * task->team.size);

    while (!are_coprime(task->team.size, stride))
        stride++;
    plan_batches(schedule, task, (struct batching){32, stride, .first_distance = 1});
}

void alltoall_by_8(struct schedule *schedule, const struct task *task)
{
    plan_batches(schedule, task, (struct batching){8, 1, .first_distance = 1});
}

void alltoall_by_4(struct schedule *schedule, const struct task *task)
{
    plan_batches(schedule, task, (struct batching){4, 1, .first_distance = 1});
}

void alltoall_by_4_through_self(struct schedule *schedule, const struct task *task)
{
    plan_batches(schedule, task, (struct batching){4, 1, .first_distance = 0});
}

static bool exchange_in_turn(struct schedule *schedule, const struct task *task, int round,
                             turn_function *peers_in)
{
    if (round + 1 >= task->team.size)
        return false;

    struct peers peers = peers_in(&task->team, round);
    offer(schedule, task, peers.to);
    expect(schedule, task, peers.from);
    return true;
}

static void plan_turns(struct schedule *schedule, const struct task *task, enum pattern_shape shape,
                       round_function *make_round, turn_function *peers_in)
{
    plan_exchange(schedule, task,
                  (struct pattern){shape, .make_round = make_round, .peers_in = peers_in});
}

static bool shifted_round(struct schedule *schedule, const struct task *task, int round)
{
    return exchange_in_turn(schedule, task, round, shifted_peers);
}

/* P(α + nβ). */
void alltoall_shifted(struct schedule *schedule, const struct task *task)
{
    keep_own_block(schedule, task);
    plan_turns(schedule, task, IN_TURN, shifted_round, shifted_peers);
}

static struct peers paired_peers(const struct team *team, int round)
{
    int partner = team->rank ^ (round + 1);

    return (struct peers){partner, partner};
}

static bool pairwise_round(struct schedule *schedule, const struct task *task, int round)
{
    return exchange_in_turn(schedule, task, round, paired_peers);
}

/* P(α + nβ). Ranks pair off only if P is a power of two; otherwise they shift. */
void alltoall_pairwise(struct schedule *schedule, const struct task *task)
{
    if (!is_power_of_two(task->team.size)) {
        alltoall_shifted(schedule, task);
        return;
    }
    keep_own_block(schedule, task);
    plan_turns(schedule, task, IN_PAIRS, pairwise_round, paired_peers);
}

static struct peers lowest_first_peers(const struct team *team, int round)
{
    int peer = round + (round >= team->rank);

    return (struct peers){peer, peer};
}

static bool lowest_first_round(struct schedule *schedule, const struct task *task, int round)
{
    return exchange_in_turn(schedule, task, round, lowest_first_peers);
}

/* For MPI_IN_PLACE. Each rank swaps with the others in their order, and so queues: 2P(α + nβ). */
void alltoall_swapping_in_order(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, lowest_first_round, task);
}

/* At each distance, blocks go down the ranks in one round and up in the next. */
static struct peers nearest_first_peers(const struct team *team, int round)
{
    int shift = (round / 2 + 1) * (round % 2 == 0 ? -1 : 1);

    return (struct peers){team_wrap(team, team->rank + shift), team_wrap(team, team->rank - shift)};
}

static bool nearest_first_round(struct schedule *schedule, const struct task *task, int round)
{
    return exchange_in_turn(schedule, task, round, nearest_first_peers);
}

/* For MPI_IN_PLACE: P(α + nβ). */
void alltoall_swapping_outwards(struct schedule *schedule, const struct task *task)
{
    plan_turns(schedule, task, IN_TURN, nearest_first_round, nearest_first_peers);
}

/* Both groups shift as if they had the size of the larger. */
static bool remote_shifted_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct comm *comm = schedule->comm;
    int size = comm->size > task->team.size ? comm->size : task->team.size;
    int to = (comm->rank + round) % size;
    int from = (comm->rank - round + size) % size;

    if (round == size)
        return false;
    if (to < task->team.size)
        offer(schedule, task, to);
    if (from < task->team.size)
        expect(schedule, task, from);
    return true;
}

/* P(α + nβ), for a remote team. */
void alltoall_shifted_between_groups(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, remote_shifted_round, task);
}

/* Such copies move nothing, and P² of them would take longer to count than the messages. */
static bool has_many_folded_blocks(const struct task *task)
{
    if (task->team.size < FEWEST_RANKS_TO_COUNT_COPIES || task->recv.list)
        return false;

    struct buffer held = blocks_span(&task->send, task->team.size, 0, task->team.size);
    struct buffer whole = recv_span(task, 0, task->team.size);
    return buffer_bytes(&held) == buffer_bytes(&whole) && buffer_is_folded(&held) &&
           buffer_is_folded(&whole);
}

/* Moves the blocks of `recv` whose number has the bit to or from `parcel`, and gives their span. */
static struct buffer move_parcel(struct schedule *schedule, const struct task *task, int bit,
                                 struct buffer parcel, bool is_packing)
{
    int counted = has_many_folded_blocks(task) ? task->team.size / (2 * bit) : 0;
    MPI_Count filled = 0;

    if (counted > 0) {
        struct buffer run = recv_span(task, bit, 2 * bit);

        round_copy_folded(schedule, buffer_slice(&parcel, 0, run.count), run, counted);
        filled = counted * run.count;
    }
    for (int first = (2 * counted + 1) * bit; first < task->team.size; first += 2 * bit) {
        struct buffer run = recv_span(task, first, first + bit);
        struct buffer place = buffer_slice(&parcel, filled, run.count);

        round_copy(schedule, is_packing ? place : run, is_packing ? run : place);
        filled += run.count;
    }
    return buffer_slice(&parcel, 0, filled);
}

/* `send` is room for two parcels: the one that goes and the one that comes. */
static bool bruck_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    struct buffer going = blocks_span(&task->send, team->size, 0, team->size / 2);
    struct buffer coming = buffer_slice(&going, going.count, going.count);
    int bit = 1 << round / 2;

    if (bit >= team->size)
        return false;
    if (round % 2 == 1) {
        move_parcel(schedule, task, bit, coming, false);
        return true;
    }
    going = move_parcel(schedule, task, bit, going, true);
    round_isend(schedule, task, team_wrap(team, team->rank + bit), going);
    round_receive(schedule, task, team_wrap(team, team->rank - bit), coming);
    return true;
}

/* Block j of `send` has come from j ranks back. */
static bool unwind_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;

    if (round > 0)
        return false;
    if (has_many_folded_blocks(task)) {
        round_copy_folded(schedule, recv_block(task, 0), send_block(task, 0), team->size);
        return true;
    }
    for (int i = 0; i < team->size; i++)
        round_copy(schedule, recv_block(task, team_wrap(team, team->rank - i)),
                   send_block(task, i));
    return true;
}

/* (α + Pnβ/2) log P. */
void alltoall_bruck(struct schedule *schedule, const struct task *task)
{
    struct team team = task->team;
    struct blocks held = plan_packed(schedule, &task->send, team.size, 0);
    struct blocks parcels = plan_packed(schedule, &task->send, team.size, 0);

    plan_rotation(schedule, &(struct task){team, -team.rank, task->send, .recv = held});
    plan_phase(schedule, bruck_round, &(struct task){team, 0, parcels, .recv = held});
    plan_phase(schedule, unwind_round, &(struct task){team, 0, held, .recv = task->recv});
}
