/* Whether a rank's next bursts come back to a line, where its own has ended too soon to tell. */
#ifndef ORRERY_COMPUTE_TRAFFIC_REUSE_H
#define ORRERY_COMPUTE_TRAFFIC_REUSE_H

#include "compute/traffic/probe.h"

/* The lines that were followed to an answer, and those that a cache would have lost. */
struct reuse {
    double followed, missed;
};

/* Between bursts. The answer is added to `reuse`, which must not move. */
void reuse_follow(const struct process *self, struct open_watch watch, struct reuse *reuse);

/* After each of the rank's bursts. INFINITY stands for one that was not run here. */
void reuse_look(const struct process *self, double seconds);

/* Whether a burst of that length would help to an answer, if it ran here. */
bool reuse_awaits(const struct process *self, double seconds);

#endif
