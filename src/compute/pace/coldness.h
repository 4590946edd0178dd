/*
 * Ranks take turns on this machine's cores, so a burst finds caches that others have filled. This
 * keeps how much that slows the bursts at each place, as compute/warming finds it.
 */
#ifndef ORRERY_COMPUTE_PACE_COLDNESS_H
#define ORRERY_COMPUTE_PACE_COLDNESS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether any is known. Until then the next two need not be asked. */
extern bool coldness_is_known;

/* The seconds that a burst of that length, at that place, would take with its own caches. */
double coldness_correct(uint64_t place, double seconds);

/* The most that it divides any burst at that place by. */
double coldness_at_most(uint64_t place);

/* Such bursts have taken so many seconds as they come, and so many with their data cached. */
void coldness_learn(uint64_t place, double cold, double warm);

#endif
