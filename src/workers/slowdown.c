#include "workers/slowdown.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    KEPT_PAIRS = 63,
    /* So many run alone as soon as they can, and make up to two pairs each. */
    FIRST_SOLOS = 6,
};

/* Less than this is lost in the noise of a measurement. */
static const double LEAST_EXCESS = 0.01;

/* A median with this standard error is better than nothing, even if it may be chance. */
static const double HARMLESS_ERROR = 0.02;

/* With this one, the pairs show only that the lengths of the bursts vary. */
static const double USELESS_ERROR = 0.05;

/* The two pairs of one solo are not independent. */
static const double SURENESS = 1.25;

/* Of the workers' time, what solos may waste. A place that is slowed down deserves more. */
static const double USUAL_SHARE = 0.012, SHARE_IF_SLOWED = 0.025;

/* Seconds. Shorter bursts get only their share. */
static const double SHORTEST_URGENT = 200e-6;

static int by_size(const void *a, const void *b)
{
    const float *left = a;
    const float *right = b;

    return (*left > *right) - (*left < *right);
}

/* The sign test says between which two ratios the true median lies, at two standard errors. */
void slowdown_note_pair(struct slowdown *slowdown, double in_company, double alone)
{
    float sorted[KEPT_PAIRS];

    if (!slowdown->ratios)
        slowdown->ratios = allocate(KEPT_PAIRS, sizeof *slowdown->ratios);
    slowdown->ratios[slowdown->pair_count++ % KEPT_PAIRS] = (float)(in_company / alone);

    size_t count = MIN(slowdown->pair_count, KEPT_PAIRS);
    double most_below = (double)count / 2 - SURENESS * sqrt((double)count);
    memcpy(sorted, slowdown->ratios, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_size);
    if (most_below <= 0)
        return;

    float excess = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 - 1;
    float low = sorted[(size_t)most_below];
    float high = sorted[count - 1 - (size_t)most_below];
    double error = (high - low) / (high + low) / 2;
    bool is_sure = error < HARMLESS_ERROR || (low > 1 && error < USELESS_ERROR);
    slowdown->excess = is_sure && excess > LEAST_EXCESS ? excess : 0;
}

bool slowdown_is_open(const struct slowdown *slowdown)
{
    return slowdown->pair_count < KEPT_PAIRS / 2;
}

bool slowdown_wants_solo(struct slowdown *slowdown, double seconds, size_t worker_count)
{
    static double credit;
    bool is_urgent = slowdown->solo_count < FIRST_SOLOS && seconds >= SHORTEST_URGENT;
    /* Its own length has no say, or the burst before a solo would tend to be a long one. */
    bool is_due = credit > 0;

    credit += seconds * (slowdown->excess > 0 ? SHARE_IF_SLOWED : USUAL_SHARE);
    if (!is_urgent && !is_due)
        return false;
    /* The others first have to finish, which takes half a burst on average. */
    credit -= 1.5 * seconds * (double)(worker_count - 1);
    slowdown->solo_count++;
    return true;
}
