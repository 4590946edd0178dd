/*
 * Short bursts stay at home. Where they are much of a rank's work, its long ones must too: its data
 * would pass back and forth between two cores, which can slow the short ones by half.
 */
#ifndef ORRERY_WORKERS_GRAIN_H
#define ORRERY_WORKERS_GRAIN_H

#include <stdbool.h>

/* The seconds of a rank's work that count. Beside a longer burst, a cold cache costs little. */
#define GRAIN_MEMORY 20e-3

/* That of one rank. Zero at first. */
struct grain {
    double short_share; /* of its time, of late */
};

static inline void grain_note(struct grain *grain, double seconds, double least_long)
{
    double weight = seconds < GRAIN_MEMORY ? seconds * (1 / GRAIN_MEMORY) : 1;

    grain->short_share += weight * ((seconds < least_long) - grain->short_share);
}

/* For a burst that is likely to last that long. */
static inline bool grain_keeps_home(struct grain grain, double seconds)
{
    const double most_short_share = 0.2;

    return grain.short_share > most_short_share && seconds < GRAIN_MEMORY;
}

#endif
