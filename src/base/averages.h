/* The middle of a few measurements, and the running mean of many. */
#ifndef ORRERY_BASE_AVERAGES_H
#define ORRERY_BASE_AVERAGES_H

#include <math.h>
#include <stddef.h>

/* Leaves the values in rising order. There must be one at least. */
float sort_for_median(float *values, size_t count);

/*
 * The mean, moved towards the value by that share of the way. It never fades into an underflow,
 * even as a float: that would be raised in a rank, whose program may trap it or report it.
 */
static inline double mean_towards(double mean, double value, double share)
{
    const double negligible = 1e-25;

    return fabs(value - mean) < negligible ? value : mean + share * (value - mean);
}

#endif
