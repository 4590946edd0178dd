/*
 * How calls that should cost the same differ. Ranks that wait for each other go at the pace of the
 * slowest, so charging each the mean would predict too fast a run.
 */
#ifndef ORRERY_COMPUTE_FITTING_SPREAD_H
#define ORRERY_COMPUTE_FITTING_SPREAD_H

#include <stddef.h>
#include <stdint.h>

enum {
    /* The slowest of many ranks is in the tail, which few factors would miss. */
    SPREAD_SIZE = 256,
    SPREAD_BATCH = 32
};

struct spread_round {
    uint64_t number;
    double count, sum;
    double steady; /* their median, if most are near it; or 0 */
};

/* Zero is none. */
struct spread {
    double factors[SPREAD_SIZE], sum;
    size_t count; /* ever added: each has the same chance to be kept */
    struct spread_round round, previous;
    double batch[SPREAD_BATCH]; /* the round's first samples, until it has a mean */
    size_t batch_count;
};

/* Samples are compared only within a round, once it has `peers` of them or SPREAD_BATCH. */
void spread_add_sample(struct spread *spread, uint64_t round, size_t peers, double seconds);

void spread_add_factor(struct spread *spread, double factor);

/* A factor whose mean is 1, and which depends on nothing but the rank and its count of calls. */
double spread_draw(const struct spread *spread, int rank, uint64_t call);

#endif
