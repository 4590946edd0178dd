#include "compute/warming/warming.h"

#include "base/valgrind.h"
#include "compute/burst.h"
#include "compute/warming/allowance.h"
#include "compute/warming/early.h"
#include "compute/warming/holdings.h"
#include "compute/warming/trial.h"
#include "compute/warming/visits.h"
#include "settings/settings.h"

#include <math.h>

/* Cold caches cost a burst no more than so many fetches take, even if it misses at random. */
static const double MOST_EXCUSED = 4;

/* The rank that was fetched on the simulation's thread, until another begins a burst. */
static const struct process *warm_at_home;

static double bytes_wanted(const struct process *self)
{
    warm_at_home = NULL;
    return self->is_on_trial ? 0 : early_bytes_for(self);
}

static bool may_be_first(const struct visits *seen)
{
    return seen->count < process_count();
}

static double plan_fetch(struct process *self)
{
    double most_bytes = bytes_wanted(self);

    if (most_bytes == 0)
        return 0;

    struct visits *seen = visits_for(self);
    self->pace.is_spot_checked = seen && spot_check_begin(&seen->checks, may_be_first(seen));
    /* Here, so that a rank's samples in a row count as one. */
    if (seen && self->open_samples)
        seen->count++;
    if (self->pace.is_spot_checked ||
        !allowance_covers(holdings_bytes(self), seen ? spot_checks_gain(&seen->checks) : 0))
        return 0;
    allowance_spend(holdings_bytes(self));
    return most_bytes;
}

static void fetch(struct process *self, double most_bytes)
{
    self->pace.is_warm = most_bytes > 0 && holdings_fetch(self, most_bytes);
}

static void warm_here(struct process *self)
{
    bool is_still_warm = self == warm_at_home;

    if (is_still_warm)
        self->pace.is_warm = bytes_wanted(self) > 0;
    else
        fetch(self, plan_fetch(self));
    if (is_still_warm || self->pace.is_warm)
        warm_at_home = self;
}

static double excuse(struct process *self, double seconds)
{
    if (self->is_on_trial)
        return trial_excuse(self, seconds);

    struct visits *seen = visits_for(self);
    if (seen && self->pace.is_spot_checked)
        return seconds - fmin(spot_check_conclude(&seen->checks, seconds, may_be_first(seen)),
                              MOST_EXCUSED * (double)holdings_bytes(self) / holdings_fetch_rate());
    if (seen)
        spot_checks_note_warm(&seen->checks, seconds);
    return seconds;
}

static void end_burst(struct process *self, const struct burst_record *burst)
{
    uint64_t place = self->pace.calls;
    double seconds = burst->cpu_seconds * fmax(self->pace.coldness, 1);

    allowance_earn(burst->raw_seconds);
    if (self->open_samples)
        return;
    if (self->pace.is_warm)
        early_note_end(place);
    if (self->is_on_trial)
        trial_end_burst(self, seconds);
    else if (!burst->has_own_core && (burst->raw_seconds > 0 || visits_at(place)))
        trial_consider(self, seconds, burst->raw_seconds);
}

void warming_start(void)
{
    static const struct burst_cache_rules rules = {.warm_here = warm_here,
                                                   .plan_fetch = plan_fetch,
                                                   .fetch = fetch,
                                                   .prepares_next = trial_prepares_next,
                                                   .begin_on_trial = trial_begin_burst,
                                                   .excuse = excuse,
                                                   .end = end_burst};

    if (!settings.corrects_pace || !settings.simulate_computation || process_count() == 1)
        return;
    /* It would report the loads, and its times owe nothing to the caches. */
    if (RUNNING_ON_VALGRIND)
        return;
    holdings_are_kept = true;
    burst_cache_rules = &rules;
}
