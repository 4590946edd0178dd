/* The middle of a few measurements. */
#ifndef ORRERY_BASE_MEDIAN_H
#define ORRERY_BASE_MEDIAN_H

#include <stddef.h>

/* Leaves the values in rising order. There must be one at least. */
float sort_for_median(float *values, size_t count);

#endif
