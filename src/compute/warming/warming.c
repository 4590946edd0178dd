#include "compute/warming/warming.h"

#include "base/valgrind.h"
#include "compute/burst.h"
#include "compute/pace/stopwatch.h"
#include "compute/warming/early.h"
#include "compute/warming/holdings.h"
#include "compute/warming/samples.h"
#include "compute/warming/trial.h"
#include "compute/warming/visits.h"
#include "settings/settings.h"

#include <math.h>

/* The rank that was fetched on the simulation's thread, until another begins a burst. */
static const struct process *warm_at_home;

static double plan_fetch(const struct process *self)
{
    warm_at_home = NULL;
    return self->is_on_trial ? 0 : early_bytes_for(self);
}

static void fetch(struct process *self, double most_bytes)
{
    self->pace.is_warm = most_bytes > 0 && holdings_fetch(self, most_bytes);
}

static void warm_here(struct process *self)
{
    bool is_still_warm = self == warm_at_home;
    double most_bytes = plan_fetch(self);
    double start = self->open_samples ? stopwatch_wall_time() : 0;

    if (is_still_warm)
        self->pace.is_warm = most_bytes > 0;
    else
        fetch(self, most_bytes);
    if (!is_still_warm && !self->pace.is_warm)
        return;
    warm_at_home = self;
    if (self->open_samples)
        samples_note_fetch(self->pace.calls, stopwatch_wall_time() - start);
}

static double excuse(struct process *self, double seconds)
{
    if (self->open_samples)
        return samples_conclude(self->pace.calls, seconds);
    return trial_excuse(self, seconds);
}

static void end_burst(struct process *self, const struct burst_record *burst)
{
    uint64_t place = self->pace.calls;
    double seconds = burst->cpu_seconds * fmax(self->pace.coldness, 1);

    if (self->open_samples)
        return;
    if (self->pace.is_warm)
        early_note_end(place);
    if (self->is_on_trial)
        trial_end_burst(self, seconds);
    else if (burst->raw_seconds > 0 || visits_at(place))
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
