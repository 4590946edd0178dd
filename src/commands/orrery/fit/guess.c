/* Where a fit starts, and what stays when no row bears on a figure. */
#include "commands/orrery/fit/blueprint.h"

#include <math.h>
#include <string.h>

/* Of a two-socket server of about 2020, on a 100 Gb/s network. Three more go with its cores. */
static const double typical[FIGURES] = {
    [NETWORK_LATENCY] = 1e-6,  [NETWORK_BANDWIDTH] = 12e9,
    [CARD_BANDWIDTH] = 12e9,   [CARD_GAP] = 30e-9,
    [FILL_TIME] = 4e-6,        [HALF_FILL_SIZE] = 8192,
    [SEND_OVERHEAD] = 0.15e-6, [RECEIVE_OVERHEAD] = 0.1e-6,
    [EAGER_BANDWIDTH] = 15e9,  [NEAR_LATENCY] = 0.25e-6,
    [FAR_LATENCY] = 0.5e-6,    [NEAR_BANDWIDTH] = 12e9,
    [FAR_BANDWIDTH] = 8e9,     [CORE_MEMORY_BANDWIDTH] = 6e9,
    [CACHE_PER_CORE] = 2e6,    [COPY_BANDWIDTH] = 10e9,
    [REDUCE_BANDWIDTH] = 6e9,
};
static const double TYPICAL_MEMORY_PER_CORE = 1.25e9;
static const double TYPICAL_SOCKET_SHARE = 0.35; /* of the node's memory bandwidth */
static const double TYPICAL_EAGER_SHARE = 0.25;  /* of that */

/* Sizes from which the time of a message is mostly that of its bytes, and up to which it is not. */
static const double LARGE = 256 << 10;
static const double SMALL = 256;

/* A node that moves this many times as much as one pair of ranks can has several cards. */
static const double SIGN_OF_CARDS = 1.25;

/* The best that some rows show, or 0. */
struct evidence {
    double pair_rate, node_rate, near_rate, memory_rate;
    double network_trips, near_trips; /* one way, a second */
};

static void raise_to(double *best, double value)
{
    *best = fmax(*best, value);
}

static void note_ping_pong(struct evidence *evidence, const struct row *row)
{
    bool crosses = row_crosses_network(row);

    if (row->bytes <= SMALL)
        raise_to(crosses ? &evidence->network_trips : &evidence->near_trips, 1 / row->seconds);
    if (row->bytes >= LARGE)
        raise_to(crosses ? &evidence->pair_rate : &evidence->near_rate, row->bytes / row->seconds);
}

static void note_row(struct evidence *evidence, const struct row *row)
{
    double here = row->layout.ranks_per_node;
    double ranks = layout_ranks(row->layout);
    double rate = row->bytes / row->seconds;
    bool is_stream = row->benchmark == BENCHMARK_MBW_MR || row->benchmark == BENCHMARK_BIBW;

    if (row->benchmark == BENCHMARK_PINGPONG)
        note_ping_pong(evidence, row);
    if (is_stream && row_crosses_network(row))
        raise_to(&evidence->node_rate, here * WINDOW * rate);
    if (is_stream && row_crosses_network(row) && here == 1 && row->bytes >= LARGE)
        raise_to(&evidence->pair_rate, WINDOW * rate);
    if (row->benchmark == BENCHMARK_ALLTOALL)
        raise_to(&evidence->node_rate, here * (ranks - here) * rate);
    if (row->benchmark >= BENCHMARK_ALLGATHER && row->layout.nodes == 1 && row->bytes >= LARGE)
        raise_to(&evidence->memory_rate, ranks * ranks * rate);
}

static void guess_cards(struct blueprint *blueprint, const struct evidence *evidence)
{
    struct shape *shape = &blueprint->shape;
    double *figures = blueprint->figures;
    double whole = fmax(evidence->node_rate, evidence->pair_rate);

    if (shape->cards == 0 && evidence->pair_rate > 0 && whole > SIGN_OF_CARDS * evidence->pair_rate)
        shape->cards = (uint32_t)fmin(shape->cores, fmax(2, round(whole / evidence->pair_rate)));
    if (shape->cards == 0)
        shape->cards = 1;
    if (evidence->pair_rate > 0)
        figures[CARD_BANDWIDTH] = evidence->pair_rate;
    else if (whole > 0)
        figures[CARD_BANDWIDTH] = whole / shape->cards;
    figures[NETWORK_BANDWIDTH] = fmax(whole, shape->cards * figures[CARD_BANDWIDTH]);
}

void blueprint_guess(struct blueprint *blueprint, const struct rows *rows)
{
    double *figures = blueprint->figures;
    struct evidence evidence = {0};

    for (size_t i = 0; i < rows->count; i++)
        if (!rows->items[i].is_left_out)
            note_row(&evidence, &rows->items[i]);

    memcpy(figures, typical, sizeof typical);
    guess_cards(blueprint, &evidence);
    /* The rest of a small message's time is overheads. */
    if (evidence.network_trips > 0)
        figures[NETWORK_LATENCY] = 0.8 / evidence.network_trips;
    if (evidence.near_trips > 0)
        figures[NEAR_LATENCY] = 0.5 / evidence.near_trips;
    if (evidence.near_rate > 0)
        figures[NEAR_BANDWIDTH] = evidence.near_rate;
    figures[FAR_LATENCY] = fmax(figures[FAR_LATENCY], figures[NEAR_LATENCY]);
    figures[FAR_BANDWIDTH] = fmin(figures[FAR_BANDWIDTH], figures[NEAR_BANDWIDTH]);
    figures[MEMORY_BANDWIDTH] =
        evidence.memory_rate > 0
            ? evidence.memory_rate
            : fmax(TYPICAL_MEMORY_PER_CORE * blueprint->shape.cores, 2 * typical[COPY_BANDWIDTH]);
    figures[SOCKET_BANDWIDTH] = TYPICAL_SOCKET_SHARE * figures[MEMORY_BANDWIDTH];
    figures[SOCKET_EAGER_BANDWIDTH] = TYPICAL_EAGER_SHARE * figures[SOCKET_BANDWIDTH];
}
