/* The median of the latest ratios in a noisy series, and how well it is known. */
#ifndef ORRERY_COMPUTE_PACE_RATIOS_H
#define ORRERY_COMPUTE_PACE_RATIOS_H

#include <stdbool.h>

enum {
    KEPT_RATIOS = 63
};

/* Zero at first. */
struct ratios {
    float *latest;
    unsigned count; /* of all that were added */
    float median;   /* 0 while there are too few */
    float low;      /* the true median is above this, at two standard errors */
    float error;    /* the relative standard error */
};

void ratios_add(struct ratios *ratios, double ratio);
void ratios_clear(struct ratios *ratios);

/* Whether the median is worth acting on: either precise, or above 1 and within that error. */
bool ratios_are_telling(const struct ratios *ratios, double largest_error);

#endif
