#include "compute/warming/early.h"

#include "base/map.h"
#include "base/system/real_cores.h"
#include "compute/traffic/allotment.h"
#include "compute/warming/holdings.h"
#include "compute/warming/visits.h"

#include <math.h>

enum {
    MARKS = 1 << 13,
    /* Bursts that no trial could judge by then are too irregular for one. */
    MOST_TURNS = 64
};

/* Bytes. Any core of this machine has the first, and its shared cache keeps the other. */
static const double LEAST_SHARE = 1 << 20, MOST_CACHE = 7 << 20;

/* Bytes a second. No burst uses more, so a shorter one would gain little of what a fetch costs. */
static const double FASTEST_USE = 400e9;

/* A fetch is surer than a ratio, so it goes on where the burst wins back this share of its time. */
static const double LEAST_REPAID = 1.0 / 3;

/* A new place may lead to a long burst. */
static bool is_tried[MARKS];

/* A host that does not describe its caches has this machine's. */
double cache_bytes_of(const struct process *self)
{
    static double real_share;
    const struct cpu *cpu = self->cpu;

    if (nodes_are_modelled && core_at(self->index)->spec->cache_size > 0)
        return fmin(cache_share_of(self), MOST_CACHE);
    if (real_share == 0)
        real_share = fmax(real_cache_bytes("") / (double)real_core_count(), LEAST_SHARE);
    return fmin(real_share, MOST_CACHE) * fmin(1, (double)cpu->spec->cores / cpu->residents);
}

static double bytes_for_place(uint64_t place)
{
    const struct visits *seen = visits_at(place);

    /* A rank's first burst has nothing to find. */
    if (place == 0)
        return 0;
    if (!seen)
        return is_tried[hash_word(place) % MARKS] ? 0 : INFINITY;

    /* The mean would be slow to forget a first burst that was long. */
    double seconds = fmaxf(seen->latest[0], seen->latest[1]);
    if (seconds < SHORTEST_WARMED || visits_are_minor(seen))
        return 0;
    if (seen->is_judged || visits_exceed(seen, MOST_TURNS))
        return spot_checks_gain(&seen->checks) * holdings_fetch_rate() / LEAST_REPAID;
    return FASTEST_USE * seconds;
}

double early_bytes_for(const struct process *self)
{
    /* A sample stands for many runs, and is never corrected. */
    double bytes = self->open_samples ? INFINITY : bytes_for_place(self->pace.calls);

    if (bytes == 0 || self->has_threads || self->is_studied)
        return 0;

    const struct visits *seen = visits_for(self);
    if (seen && spot_checks_show_no_gain(&seen->checks))
        return 0;

    double cache_bytes = cache_bytes_of(self);
    holdings_narrow(self, cache_bytes);
    bytes = fmin(bytes, cache_bytes);
    return holdings_may_fit(self, bytes) ? bytes : 0;
}

void early_note_end(uint64_t place)
{
    is_tried[hash_word(place) % MARKS] = true;
}
