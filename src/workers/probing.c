#include "workers/probing.h"

#include "base/averages.h"

#include <math.h>

/* Of the workers' time, once a place's traffic is known. */
static const double SHARE_FOR_PROBES = 0.04;

/* Seconds that hold a few probes, and so give a first idea. */
static const double LEAST_GLIMPSED = LEAST_PROBED / 4;

/* Seconds. A shorter burst would learn no more by staying than it gets from the other ranks'. */
static const double LONGEST_GUESSED = LEAST_GLIMPSED / 4;

/* A rank that would be cold at home leaves, as long as one that is not keeps staying. */
static bool stays_at_new_place(const struct forecast *forecast, bool is_cold_at_home,
                               size_t worker_count)
{
    struct place *place = forecast->place;
    bool is_short = place->is_known && forecast->expected < LONGEST_GUESSED;

    if (!is_cold_at_home) {
        place->unprobed_seconds = 0;
        return true;
    }
    if (place->unprobed_seconds >
            (double)worker_count * fmax(forecast->expected, LONGEST_GUESSED) ||
        (place->probed_seconds < LEAST_GLIMPSED && !is_short))
        return true;
    place->unprobed_seconds += forecast->expected;
    return false;
}

bool probing_wants(const struct forecast *forecast, bool is_cold_at_home, size_t worker_count)
{
    static double credit;

    if (forecast->place->probed_seconds < LEAST_PROBED)
        return stays_at_new_place(forecast, is_cold_at_home, worker_count);
    credit += forecast->expected * SHARE_FOR_PROBES;
    if (credit <= 0 || is_cold_at_home)
        return false;
    credit -= forecast->expected * (double)(worker_count - 1);
    return true;
}

void probing_note(struct place *place, double seconds, double traffic)
{
    place->probed_seconds += (float)seconds;

    double weight = fmin(1, seconds / fmin(place->probed_seconds, LEAST_PROBED / 2));
    place->traffic = (float)mean_towards(place->traffic, traffic, weight);
}
