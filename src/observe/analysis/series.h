/* Amounts over time, in a fixed number of bins that widen as the job goes on. */
#ifndef ORRERY_OBSERVE_ANALYSIS_SERIES_H
#define ORRERY_OBSERVE_ANALYSIS_SERIES_H

#include <stddef.h>

/* Set the count, and leave the rest zero. */
struct series {
    size_t count;
    double width; /* seconds, a power of two */
    double *bins; /* NULL until something is added */
};

/* Spreads the amount evenly from `start` to `end`. */
void series_add(struct series *series, double start, double end, double amount);

/* The width of `count` bins that reach `date`. */
double series_width(size_t count, double date);

/* Widens the bins, if need be, to that width. */
void series_reach(struct series *series, double date);

/* Moves the amounts of `other`, which has as many bins, and leaves it empty. */
void series_absorb(struct series *series, struct series *other);

#endif
