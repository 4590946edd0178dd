/* The running mean and variance of samples, by Welford's method. Zero is no samples. */
#ifndef ORRERY_COMPUTE_STATISTICS_H
#define ORRERY_COMPUTE_STATISTICS_H

#include <math.h>
#include <stdbool.h>

struct statistics {
    double count, mean, squared_deviations;
};

static inline void statistics_add(struct statistics *statistics, double sample)
{
    double deviation = sample - statistics->mean;

    statistics->count++;
    statistics->mean += deviation / statistics->count;
    statistics->squared_deviations += deviation * (sample - statistics->mean);
}

/* The stopping rule. A limit that is not positive is no limit. */
static inline bool statistics_suffice(const struct statistics *statistics, int most_samples,
                                      double relative_error)
{
    if (most_samples > 0 && statistics->count >= most_samples)
        return true;
    if (statistics->count < 2 || !(relative_error > 0))
        return false;

    /* The samples' own deviation, sqrt(squares / count), divided by sqrt(count). */
    double standard_error = sqrt(statistics->squared_deviations) / statistics->count;
    return standard_error <= relative_error * statistics->mean;
}

#endif
