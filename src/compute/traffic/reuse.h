/* Whether a rank's next bursts come back to a line, where its own has ended too soon to tell. */
#ifndef ORRERY_COMPUTE_TRAFFIC_REUSE_H
#define ORRERY_COMPUTE_TRAFFIC_REUSE_H

#include "process/process.h"

/* The lines that were followed to an answer, and those that a cache would have lost. */
struct reuse {
    double followed, missed;
};

/*
 * Between bursts. The answer is added to `reuse`, which must not move. Rates are those at which a
 * burst comes to new lines, in bytes a second.
 */
void reuse_follow(const struct process *self, uintptr_t address, double rate, struct reuse *reuse);

/* After each of the rank's bursts, one of these. The rate may be 0 for unknown. */
void reuse_look(const struct process *self, double seconds, double rate);
void reuse_abandon(const struct process *self); /* it was not run here */

/* Whether a burst of that length would help to an answer, if it ran here. */
bool reuse_awaits(const struct process *self, double seconds);

#endif
