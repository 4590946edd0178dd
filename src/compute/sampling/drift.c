#include "compute/sampling/drift.h"

#include "base/averages.h"
#include "base/map.h"
#include "base/memory.h"

#include <math.h>

enum {
    /* Past this share of visits that run, the gaps double. */
    VISITS_PER_RUN = 10,
    LEAST_GAP = 12,
    /* A gap is this fraction of the visits so far, which bounds what a late change can cost. */
    VISITS_PER_GAP = 32,
    /* The same for fixed work, and its least gap however many ranks there are. */
    VISITS_PER_FIXED_GAP = 8,
    LEAST_FIXED_GAP = 3
};

/* A sample this near the level may be noise, and moves it by only a share of the difference. */
static const double STEADY_BAND = 0.1;
static const double STEADY_GAIN = 0.25;

static uint64_t choose_gap(const struct drift *drift, uint64_t visit, struct drift_budget budget)
{
    double ranks = (double)budget.ranks;
    double gap = fmax(LEAST_GAP / ranks, (double)visit / VISITS_PER_GAP);
    double until_affordable = (VISITS_PER_RUN * (budget.runs + 1) - budget.visits) / ranks;

    if (drift->is_fixed)
        gap = fmax(gap, fmax(LEAST_FIXED_GAP, (double)visit / VISITS_PER_FIXED_GAP));
    gap = fmax(gap, fmin(until_affordable, (double)visit));
    /* Uneven gaps do not fall in step with a cost that has a period. */
    double unevenness = 0x1p-64 * (double)hash_word(drift->checks + 1);
    return (uint64_t)(gap * (1 + unevenness / 2));
}

static void add_span(struct drift *drift, struct drift_span span)
{
    if (!drift->is_shared)
        drift->count = 0;
    if (drift->capacity == 0) {
        drift->capacity = 1;
        drift->spans = allocate(1, sizeof span);
    }
    drift->spans = make_room(drift->spans, drift->count, &drift->capacity, sizeof span);
    drift->spans[drift->count++] = span;
}

void drift_start(struct drift *drift, uint64_t visit, struct cost mean, struct drift_budget budget,
                 bool makes_checks)
{
    drift->flops = (struct trend){.level = mean.flops, .latest_sample = mean.flops};
    drift->sleep = (struct trend){.level = mean.sleep, .latest_sample = mean.sleep};
    drift->latest_gap = choose_gap(drift, visit, budget);
    add_span(drift,
             (struct drift_span){makes_checks ? visit + drift->latest_gap : INT64_MAX, mean});
}

const struct drift_span *drift_span_at(const struct drift *drift, uint64_t visit)
{
    size_t low = 0;
    size_t high = drift->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (drift->spans[middle].end <= visit)
            low = middle + 1;
        else
            high = middle;
    }
    return low < drift->count ? &drift->spans[low] : NULL;
}

/* Returns the charge for each visit of the next gap. */
static double follow(struct trend *trend, double sample, double charged, double gap,
                     double next_gap)
{
    double gain = fabs(sample - trend->level) > STEADY_BAND * trend->level ? 1 : STEADY_GAIN;

    trend->debt += gap * ((trend->latest_sample + sample) / 2 - charged);
    trend->latest_sample = sample;
    trend->level = mean_towards(trend->level, sample, gain);
    return fmax(0, trend->level + gain * trend->debt / fmax(next_gap, 1));
}

uint64_t drift_check(struct drift *drift, uint64_t visit, struct cost sample,
                     struct drift_budget budget)
{
    if (drift_span_at(drift, visit))
        return 0;

    struct cost charged = drift->spans[drift->count - 1].cost;
    uint64_t gap = drift->latest_gap;
    drift->checks++;
    drift->latest_gap = choose_gap(drift, visit, budget);

    double next_gap = (double)drift->latest_gap;
    struct cost cost = {follow(&drift->flops, sample.flops, charged.flops, (double)gap, next_gap),
                        follow(&drift->sleep, sample.sleep, charged.sleep, (double)gap, next_gap)};
    add_span(drift, (struct drift_span){visit + 1 + drift->latest_gap, cost});
    return gap + 1;
}
