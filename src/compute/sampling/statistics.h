/* The running mean and variance of samples, by Welford's method. Zero is no samples. */
#ifndef ORRERY_COMPUTE_SAMPLING_STATISTICS_H
#define ORRERY_COMPUTE_SAMPLING_STATISTICS_H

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

/* The standard error of the mean, as a share of it. Needs two samples. */
static inline double statistics_error(const struct statistics *statistics)
{
    double variance = statistics->squared_deviations / (statistics->count - 1);

    return variance > 0 ? sqrt(variance / statistics->count) / statistics->mean : 0;
}

/* Standard errors in half of a 95% confidence interval, for at least one degree of freedom. */
static inline double statistics_students_t(double freedom)
{
    static const double table[] = {12.71, 4.30, 3.18};

    /* Beyond the table, Fisher's series is within 2%. */
    return freedom <= 3 ? table[(int)freedom - 1] : 1.96 + (2.37 + 2.82 / freedom) / freedom;
}

/* Half the width of the mean's 95% confidence interval, as a share of it. */
static inline double statistics_margin(const struct statistics *statistics)
{
    if (statistics->count < 2)
        return INFINITY;
    return statistics_students_t(statistics->count - 1) * statistics_error(statistics);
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
