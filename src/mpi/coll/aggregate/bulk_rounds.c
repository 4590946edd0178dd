#include "mpi/coll/aggregate/bulk_rounds.h"

#include "model/network/bulk.h"

#include <math.h>
#include <sys/param.h>

/* A round that is being made. Peers are squads. */
struct maker {
    struct schedule *schedule;
    const struct task *task;
    const struct outline *outline;
    struct bulk_progress *progress;
    struct team squads;
    struct bulk bulk;
    MPI_Count message_bytes;
};

struct stratum {
    int first, length;
};

/* One of `count` equal parts of 0 to `size` - 1. */
static struct stratum stratum_of(int size, int count, int index)
{
    int first = (int)((long)size * index / count);

    return (struct stratum){first, (int)((long)size * (index + 1) / count) - first};
}

/* The same, but each of the first few numbers, and the last, is a part of its own. */
static struct stratum stratum_with_ends(int size, int count, int first_few, int index)
{
    if (count == size || index < first_few)
        return (struct stratum){index, 1};
    if (index == count - 1)
        return (struct stratum){size - 1, 1};

    struct stratum inner =
        stratum_of(size - first_few - 1, count - first_few - 1, index - first_few);
    return (struct stratum){inner.first + first_few, inner.length};
}

/* Picks that keep in step with no period of the placement or of the network. */
static int pick_from(struct stratum stratum, int turn)
{
    return stratum.first + (int)(fmod(0.5 + turn * GOLDEN_SECTION, 1) * stratum.length);
}

static int leader_of(const struct outline *outline, int squad)
{
    return squad_leader(squad, outline->squad_size, outline->ranks);
}

/* False if that many true rounds have all been run already. */
static bool stand_for(struct maker *maker, double true_rounds)
{
    double skipped = fmin(true_rounds, maker->progress->rounds_to_skip);

    maker->progress->rounds_to_skip -= skipped;
    maker->bulk.rounds = true_rounds - skipped;
    /* A power of two, so that the flows of different collectives end together too. */
    if (maker->outline->tick > 0 && maker->bulk.rounds > 0)
        maker->bulk.tick = exp2(floor(log2(maker->outline->tick * maker->bulk.rounds)));
    return maker->bulk.rounds > 0;
}

static double blocks_in(const struct maker *maker, double batch)
{
    return batch * maker->bulk.rounds * (double)maker->message_bytes /
           (double)maker->outline->block_bytes;
}

/* `as` is the rank from whose core it leaves. */
static void send_as(struct maker *maker, int as, int to, double batch)
{
    const struct task *task = maker->task;
    int peer = leader_of(maker->outline, to);
    struct buffer block = block_meant_for(&maker->outline->pattern, task, peer);

    maker->bulk.batch = batch;
    round_pack_in_bulk(maker->schedule, block, blocks_in(maker, 1));
    round_isend_in_bulk(maker->schedule, task, as, peer, maker->message_bytes,
                        bulk_keep(maker->bulk));
    round_pack_in_bulk(maker->schedule, block, blocks_in(maker, batch - 1));
}

static void send_to(struct maker *maker, int to, double batch)
{
    send_as(maker, maker->task->team.rank, to, batch);
}

static void receive_from(struct maker *maker, int from, double batch)
{
    round_receive_in_bulk(maker->schedule, maker->task, leader_of(maker->outline, from),
                          maker->message_bytes);
    maker->progress->to_unpack += blocks_in(maker, batch);
}

/* The leaders run the same algorithm, after a round for the messages within each squad. */
static bool turn_round(struct maker *maker, int round)
{
    const struct outline *outline = maker->outline;
    struct peers peers = {maker->squads.rank, maker->squads.rank};
    double true_rounds = outline->squad_size - 1;

    if (round > outline->samples)
        return false;
    if (round > 0) {
        struct stratum turns = stratum_of(outline->squads - 1, outline->samples, round - 1);

        peers = outline->pattern.peers_in(&maker->squads, pick_from(turns, round));
        true_rounds =
            (double)turns.length * (outline->ranks - outline->squad_size) / (outline->squads - 1);
    }
    if (stand_for(maker, true_rounds)) {
        send_to(maker, peers.to, 1);
        receive_from(maker, peers.from, 1);
    }
    return true;
}

/* In squads, to the nearest. */
static int squad_distance(const struct outline *outline, long distance)
{
    return (int)((2 * distance * outline->squads + outline->ranks) / (2L * outline->ranks) %
                 outline->squads);
}

static void exchange_at(struct maker *maker, int distance, bool is_sending, double batch)
{
    const struct team *squads = &maker->squads;

    if (is_sending)
        send_to(maker, team_wrap(squads, squads->rank - distance), batch);
    else
        receive_from(maker, team_wrap(squads, squads->rank + distance), batch);
}

static int distance_of_step(const struct outline *outline, long step)
{
    return squad_distance(outline, step * outline->pattern.batching.stride % outline->ranks);
}

static struct stratum steps_of_batch(const struct outline *outline, int true_round)
{
    const struct batching *batching = &outline->pattern.batching;
    int first = true_round == 0 ? batching->first_distance : true_round * batching->size;

    return (struct stratum){first, MIN((true_round + 1) * batching->size, outline->ranks) - first};
}

/* Steps in a row that reach the same squad make one message. */
static void exchange_batch(struct maker *maker, int true_round, bool is_sending)
{
    struct stratum steps = steps_of_batch(maker->outline, true_round);

    for (int step = steps.first, end = step + steps.length; step < end;) {
        int distance = distance_of_step(maker->outline, step);
        int batch = 0;

        for (; step < end && distance_of_step(maker->outline, step) == distance; step++)
            batch++;
        exchange_at(maker, distance, is_sending, batch);
    }
}

/* Its messages are spread over all distances, and those of the long rounds together are too. */
static void exchange_scattered(struct maker *maker, int round, int true_round, bool is_sending)
{
    const struct outline *outline = maker->outline;
    int peers = outline->scattered_peers;
    int long_rounds = outline->samples - OPENING_ROUNDS - 1;
    double batch = (double)steps_of_batch(outline, true_round).length / peers;

    for (int i = 0; i < peers; i++) {
        int part = reverse_bits(i, peers) * long_rounds + (round * (2 * i + 1) + i) % long_rounds;
        struct stratum distances = stratum_of(outline->ranks - 1, long_rounds * peers, part);

        exchange_at(maker, squad_distance(outline, 1 + pick_from(distances, part)), is_sending,
                    batch);
    }
}

static bool batch_round(struct maker *maker, int round)
{
    const struct outline *outline = maker->outline;
    bool is_scattered = outline->scattered_peers > 0;

    if (round >= outline->samples)
        return false;

    struct stratum rounds = stratum_with_ends(outline->true_rounds, outline->samples,
                                              is_scattered ? OPENING_ROUNDS : 1, round);
    int sample =
        outline->squad_size > 1 ? rounds.first + rounds.length / 2 : pick_from(rounds, round);
    if (!stand_for(maker, rounds.length))
        return true;
    for (int is_sending = 0; is_sending <= 1; is_sending++) {
        if (is_scattered)
            exchange_scattered(maker, round, sample, is_sending);
        else
            exchange_batch(maker, sample, is_sending);
    }
    return true;
}

/* A rank exchanges with some of those that have its place on other hosts. */
struct column {
    struct team team; /* of all those */
    int place, samples;
    double batch; /* of messages to the ranks of one host */
};

static struct column column_of(const struct maker *maker)
{
    const struct outline *outline = maker->outline;
    int run = outline->terrain.run;
    int place = maker->squads.rank % run;
    int hosts = howmany(outline->ranks - place, run);

    return (struct column){team_of_range(hosts, maker->squads.rank / run, place, run), place,
                           MIN(outline->samples, hosts - 1),
                           (double)(outline->ranks - run) / MAX(hosts - 1, 1)};
}

/* The ranks of a host pick different distances, so that every two hosts have their share. */
static struct stratum distance_in(const struct column *column, int sample)
{
    struct stratum hosts = stratum_of(column->team.size - 1, column->samples, sample);
    int pick = pick_from(hosts, sample) - hosts.first;

    return (struct stratum){1 + hosts.first + (pick + column->place) % hosts.length, hosts.length};
}

/* Sample `column->samples` is for the rank's own host. */
static void exchange_in_column(struct maker *maker, const struct column *column, int sample,
                               bool is_sending)
{
    const struct team *team = &column->team;
    struct stratum distance = {0};
    double batch = maker->outline->terrain.run - 1;

    if (sample < column->samples) {
        distance = distance_in(column, sample);
        batch = distance.length * column->batch;
    }
    if (batch == 0)
        return;
    if (is_sending)
        send_to(maker, team_member(team, team_wrap(team, team->rank + distance.first)), batch);
    else
        receive_from(maker, team_member(team, team_wrap(team, team->rank - distance.first)), batch);
}

static bool only_round(struct maker *maker, int round)
{
    struct column column = column_of(maker);
    int count = column.samples + 1;
    int lowest = 0; /* the sample whose peer has the lowest rank */

    if (round > 0 || !stand_for(maker, 1))
        return false;
    while (lowest < column.samples &&
           column.team.rank + distance_in(&column, lowest).first < column.team.size)
        lowest++;
    for (int sample = 0; sample < count; sample++)
        exchange_in_column(maker, &column, sample, false);
    for (int turn = 0; turn < count; turn++) {
        bool is_in_order = maker->outline->pattern.shape == IN_RANK_ORDER;

        exchange_in_column(maker, &column, is_in_order ? (lowest + turn) % count : count - 1 - turn,
                           true);
    }
    return true;
}

/*
 * A delay goes round the ring at a rank a round, and must still go all the way in our few rounds.
 * So a rank sends in the name of one that is whole hosts further on, and has the same place there.
 */
static int leap_in(const struct outline *outline, int round)
{
    long unit = (long)outline->samples * outline->cohort;
    long leaps = (round + 1L) * outline->ranks / unit - (long)round * outline->ranks / unit;

    return outline->cohort < outline->ranks ? (int)leaps * outline->cohort : 0;
}

static bool ring_round(struct maker *maker, int round)
{
    const struct outline *outline = maker->outline;
    const struct team *team = &maker->squads;

    if (round >= outline->samples)
        return false;
    if (!stand_for(maker, (double)outline->true_rounds / outline->samples))
        return true;

    int leap = leap_in(outline, round);
    int as = team_wrap(team, team->rank + leap);
    int to = team_wrap(team, as + 1);
    double latency = outline->evens_latencies ? terrain_latency(&outline->terrain, as, to) : 0;
    if (latency > 0)
        maker->bulk.extra_latency = outline->terrain.mean_latency - latency;
    send_as(maker, as, to, 1);
    receive_from(maker, team_wrap(team, team->rank - leap - 1), 1);
    return true;
}

static bool neighbours_round(struct maker *maker, int round)
{
    const struct outline *outline = maker->outline;
    const struct team *team = &maker->squads;
    int peer = team_wrap(team, team->rank + facing(team, round));

    if (round > outline->samples)
        return false;
    if (round == 0)
        maker->message_bytes = outline->block_bytes;
    if (stand_for(maker, round == 0 ? 1 : (outline->true_rounds - 1.0) / outline->samples)) {
        send_to(maker, peer, 1);
        receive_from(maker, peer, 1);
    }
    return true;
}

static bool (*const rounds_by_shape[])(struct maker *maker, int round) = {
    [IN_TURN] = turn_round,
    [IN_PAIRS] = turn_round,
    [IN_BATCHES] = batch_round,
    [AT_ONCE] = only_round,
    [IN_RANK_ORDER] = only_round,
    [IN_A_RING] = ring_round,
    [WITH_NEIGHBOURS] = neighbours_round,
};

bool bulk_round(struct schedule *schedule, const struct task *task, const struct outline *outline,
                struct bulk_progress *progress)
{
    int squad = task->team.rank / outline->squad_size;
    int members = MIN(outline->squad_size, outline->ranks - squad * outline->squad_size);
    struct maker maker = {.schedule = schedule,
                          .task = task,
                          .outline = outline,
                          .progress = progress,
                          .squads = team_of_range(outline->squads, squad, 0, 1),
                          .bulk.cores = members,
                          .message_bytes = outline->message_bytes};

    if (task->team.rank != leader_of(outline, squad))
        return false;
    schedule->other_cores = members - 1;
    round_pack_in_bulk(schedule, recv_block(task, task->team.rank), progress->to_unpack);
    progress->to_unpack = 0;
    return rounds_by_shape[outline->pattern.shape](&maker, progress->next++);
}
