#include "mpi/coll/aggregate/outline.h"

#include "settings/settings.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

/* As many as cost a few seconds on 16,384 ranks. docs/aggregates.md has how well they do. */
enum {
    FEWEST_LEADERS = 8,       /* on a host */
    MESSAGES_OF_A_RANK = 256, /* that a leader sends for each of its squad, up to that many */
    SCATTERED_ROUNDS = 16,
    SCATTERED_LEADERS = 1024, /* in the job, unless a host would then have too few */
    FEWEST_RING_ROUNDS = 128,
    SHORTEST_RELAY_RUN = 4,
    MESSAGES_AT_ONCE_OF_A_HOST = 2048,
    MOST_MESSAGES_AT_ONCE = 96, /* of a rank */
    TICKS_IN_A_ROUND = 512,
    FINE_TICKS_IN_A_ROUND = 4096,
    COST_OF_BULK = 4 /* such a message meets more others, and takes longer to solve */
};

/* Batches of near peers: a lag has hardly grown after the first number, and is full after the
 * other. */
enum {
    ROUNDS_BEFORE_LAG = 16,
    ROUNDS_TO_FULL_LAG = 128
};

static const double MOST_LATENCY_RATIO = 8;

/* Of the time in which a block passes the ranks of one host. */
static const double MOST_SKEW_IN_A_LAP = 0.06;

static bool can_form_squads(const struct outline *outline, int size)
{
    return (outline->pattern.shape != IN_PAIRS || is_power_of_two(size)) &&
           terrain_suits_squads(&outline->terrain, size);
}

/* The smallest that leave no more squads than that, or else the largest. */
static void form_squads(struct outline *outline, double most_squads)
{
    int largest = outline->terrain.run / FEWEST_LEADERS;

    for (int size = 2; size <= largest && outline->squads > most_squads; size++) {
        if (can_form_squads(outline, size)) {
            outline->squad_size = outline->cohort = size;
            outline->squads = howmany(outline->ranks, size);
        }
    }
}

static double affordable_messages(const struct outline *outline)
{
    return (double)settings.most_single_messages / COST_OF_BULK / outline->terrain.companions;
}

static int host_count(const struct outline *outline)
{
    return howmany(outline->ranks, outline->terrain.run);
}

static int messages_of_a_leader(const struct outline *outline)
{
    return MESSAGES_OF_A_RANK * MIN(outline->squad_size, FEWEST_LEADERS);
}

static bool is_eager(const struct outline *outline)
{
    return (double)outline->message_bytes < settings.eager_threshold;
}

/* For which the link of a host is busy if each of its ranks sends that many messages. */
static double link_seconds(const struct outline *outline, int messages)
{
    return (double)outline->terrain.residents * messages * outline->times.least_drain;
}

static void doubt_samples_unless_flat(struct outline *outline)
{
    if (!outline->terrain.is_flat)
        outline->doubt = "its routes differ, and each host has too few of its ranks in a row";
}

/*
 * Eager messages to near ranks are unstable where links limit them: a host that lags shares its
 * link with the next round, and lags more. It takes all the rounds to find where that ends.
 */
static bool is_unstable(const struct outline *outline)
{
    return is_eager(outline) && link_seconds(outline, 2) > outline->times.overheads;
}

static void trust_only_in_step(struct outline *outline, int messages_in_a_round)
{
    const struct terrain *terrain = &outline->terrain;

    if (!is_eager(outline))
        return;
    outline->tick = link_seconds(outline, messages_in_a_round) / FINE_TICKS_IN_A_ROUND;
    if (!is_unstable(outline))
        return;
    outline->most_skew = terrain->least_latency;
    if (!terrain->is_flat || !terrain->has_even_runs || outline->ranks % terrain->run != 0)
        outline->doubt = "its hosts would fall out of step";
}

static void draw_turns(struct outline *outline)
{
    form_squads(outline, sqrt(affordable_messages(outline)));
    outline->true_rounds = outline->ranks - 1;
    outline->samples = MIN(outline->squads - 1, messages_of_a_leader(outline));
    if (outline->samples < MIN(outline->squads - 1, 2 * host_count(outline)))
        doubt_samples_unless_flat(outline);
    if (outline->samples < outline->true_rounds)
        trust_only_in_step(outline, 1);
}

/*
 * Each batch reaches all over the machine, so a few rounds stand for all. Fewer peers make a round
 * too smooth and fewer leaders too rough, so it keeps as many of the one as a host has of the
 * other.
 */
static void draw_scattered_batches(struct outline *outline)
{
    int size = outline->pattern.batching.size;
    double hosts = host_count(outline) * outline->terrain.companions;
    int peers = FEWEST_LEADERS;

    while (2 * peers <= size && 2 * peers * hosts <= SCATTERED_LEADERS)
        peers *= 2;
    form_squads(outline, peers * host_count(outline));
    outline->samples = MIN(outline->true_rounds, OPENING_ROUNDS + SCATTERED_ROUNDS + 1);
    outline->scattered_peers = outline->samples < outline->true_rounds ? peers : 0;
    outline->tick = 2 * link_seconds(outline, size) / TICKS_IN_A_ROUND;
    if (outline->scattered_peers > 0 && SCATTERED_ROUNDS * peers < host_count(outline))
        doubt_samples_unless_flat(outline);
}

static void draw_batches(struct outline *outline)
{
    int size = outline->pattern.batching.size;

    outline->true_rounds = howmany(outline->ranks, size);
    if (outline->pattern.batching.stride > 1) {
        draw_scattered_batches(outline);
        return;
    }
    form_squads(outline, sqrt(affordable_messages(outline)));

    int needed = MIN(outline->true_rounds, outline->squads + 2);
    int messages = MIN(size, size / outline->squad_size + 1);
    outline->samples = MIN(needed, messages_of_a_leader(outline) / messages);
    /* Else rounding alone would put hosts out of step. */
    outline->tick = link_seconds(outline, size) / FINE_TICKS_IN_A_ROUND;
    if (outline->samples < needed) {
        doubt_samples_unless_flat(outline);
        trust_only_in_step(outline, size);
    } else if (is_unstable(outline) && outline->true_rounds > ROUNDS_BEFORE_LAG &&
               outline->true_rounds <= ROUNDS_TO_FULL_LAG) {
        outline->most_skew = outline->terrain.least_latency;
    }
}

static void draw_one_round(struct outline *outline)
{
    int for_each_rank = howmany(MESSAGES_AT_ONCE_OF_A_HOST, outline->terrain.run);

    outline->true_rounds = 1;
    outline->samples = MIN(for_each_rank, MOST_MESSAGES_AT_ONCE);
    outline->tick = link_seconds(outline, outline->ranks) / TICKS_IN_A_ROUND;
    if (outline->samples * outline->terrain.run < host_count(outline))
        doubt_samples_unless_flat(outline);
}

/* Eager blocks do not wait for each other, so they bunch wherever a link holds them up. */
static void draw_eager_ring(struct outline *outline, double round)
{
    const struct terrain *terrain = &outline->terrain;

    outline->cohort = roundup(howmany(outline->ranks, outline->samples), terrain->run);
    outline->evens_latencies = !terrain->is_flat;
    if (terrain->loops_by_link)
        outline->most_skew = MOST_SKEW_IN_A_LAP * terrain->run * round;
    else if ((terrain->run > 1 || !terrain->is_flat) &&
             outline->times.most_drain > outline->times.within)
        outline->doubt = "its blocks would queue for the links between hosts";
    if (terrain->most_latency > MOST_LATENCY_RATIO * terrain->least_latency)
        outline->doubt = "a few of its routes are far longer than the rest";
}

/* 0 if its messages differ in size. */
static int rounds_of_ring(const struct outline *outline)
{
    MPI_Count pieces = outline->block_bytes / outline->message_bytes;

    if (outline->pattern.shape == WITH_NEIGHBOURS)
        return outline->ranks / 2;
    if (outline->block_bytes % outline->message_bytes != 0 || pieces >= INT_MAX / outline->ranks)
        return 0;
    return (int)pieces * (outline->ranks - 1);
}

static bool draw_sampled_ring(struct outline *outline)
{
    const struct terrain *terrain = &outline->terrain;
    bool is_two_way = outline->pattern.shape == WITH_NEIGHBOURS;
    int period = terrain->run * (is_two_way ? 1 + terrain->run % 2 : 1);
    double affordable =
        fmin(2 * affordable_messages(outline) / outline->ranks, outline->ranks / 4.0);
    double round =
        fmax(outline->times.within, terrain->loops_by_link ? link_seconds(outline, 1) : 0);

    /* A block then meets the edge of a host as often as it truly does. */
    outline->samples = roundup(MAX(FEWEST_RING_ROUNDS, (int)affordable), period);
    if (outline->samples >= outline->true_rounds)
        return false;
    /* Messages that wait for their receives bring the ranks back into step. */
    if (is_eager(outline))
        outline->stagger = round * outline->true_rounds / outline->samples;
    outline->staggers_anyway = is_two_way && !terrain->loops_by_link;
    /* Where a rank waits for both its neighbours, all go at the pace of the last and slowest. */
    outline->cohort = outline->ranks;
    if (is_eager(outline) && !is_two_way)
        draw_eager_ring(outline, round);
    if (is_eager(outline) && is_two_way && terrain->loops_by_link)
        outline->most_skew = 0;
    if (!terrain->is_flat && outline->cohort == outline->ranks)
        outline->doubt = "its routes differ, and each sets the pace of the ranks near it";
    if (terrain->crossings_meet && !terrain->loops_by_link)
        outline->doubt = "the messages of different hosts share links";
    if (!terrain->has_even_runs)
        outline->doubt = "its hosts have different numbers of ranks";
    return true;
}

static bool draw_ring(struct outline *outline)
{
    const struct terrain *terrain = &outline->terrain;

    outline->true_rounds = rounds_of_ring(outline);
    outline->is_relayed = terrain->has_private_loops && terrain->mean_run >= SHORTEST_RELAY_RUN;
    return outline->is_relayed ? outline->true_rounds > 1 : draw_sampled_ring(outline);
}

static MPI_Count bytes_of_a_message(const struct pattern *pattern, MPI_Count block_bytes)
{
    if (pattern->shape == WITH_NEIGHBOURS)
        return 2 * block_bytes;
    return pattern->piece_bytes > 0 ? MIN(pattern->piece_bytes, block_bytes) : block_bytes;
}

bool outline_draw(struct outline *outline, const struct pattern *pattern,
                  const struct terrain *terrain, MPI_Count block_bytes)
{
    *outline = (struct outline){.terrain = *terrain,
                                .pattern = *pattern,
                                .ranks = terrain->group->size,
                                .block_bytes = block_bytes,
                                .message_bytes = bytes_of_a_message(pattern, block_bytes),
                                .most_skew = INFINITY,
                                .squad_size = 1,
                                .cohort = 1,
                                .squads = terrain->group->size};
    if (block_bytes == 0 || terrain->progress == PROGRESS_BY_SOFTWARE)
        return false;
    outline->times = terrain_hop_times(terrain, (double)outline->message_bytes);
    switch (pattern->shape) {
    case IN_A_RING:
    case WITH_NEIGHBOURS:
        return draw_ring(outline);
    case AT_ONCE:
    case IN_RANK_ORDER:
        draw_one_round(outline);
        return true;
    case IN_BATCHES:
        draw_batches(outline);
        return true;
    default:
        draw_turns(outline);
        return true;
    }
}
