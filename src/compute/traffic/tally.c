#include "compute/traffic/tally.h"

#include <math.h>

/* Any core can stream so fast. */
static const double ORDINARY_RATE = 10e9;

static const double MOST_OVER_OTHERS = 2, PEAK_LEFT_BY_PROBE = 0.96;

void tally_add(struct probe_tally *tally, double rate, bool has_watched_enough)
{
    *(has_watched_enough ? &tally->streamed : &tally->perhaps_streamed) += rate;
    tally->runner_up = fmax(tally->runner_up, fmin(rate, tally->highest));
    tally->highest = fmax(tally->highest, rate);
    tally->count++;
}

void tally_doubt_highest(struct probe_tally *tally, double *peak)
{
    double believed = fmax(fmax(ORDINARY_RATE, tally->highest_dense),
                           MOST_OVER_OTHERS * fmax(*peak, tally->runner_up));

    *peak = fmax(*peak * pow(PEAK_LEFT_BY_PROBE, tally->count), fmin(tally->highest, believed));
    if (tally->highest <= believed)
        return;

    double kept = 1 - (tally->highest - believed) / (tally->streamed + tally->perhaps_streamed);
    tally->streamed *= kept;
    tally->perhaps_streamed *= kept;
}
