/* What a kernel thread learns of this machine, and does to it, after each stint of computation. */
#ifndef ORRERY_COMPUTE_PACE_INSTRUMENTS_H
#define ORRERY_COMPUTE_PACE_INSTRUMENTS_H

#include "compute/pace/backing.h"
#include "compute/pace/gauge.h"

/* One for each kernel thread, and zero at first. */
struct instruments {
    struct gauge gauge;
    struct backing backing;
};

/* Those of the simulation's thread, also while it is a worker. */
extern struct instruments instruments_at_home;

/* Once, before any other. */
void instruments_start(void);

/* Right after the calling thread has computed for that long. Keeps errno. */
struct stint instruments_end_stint(struct instruments *self, double seconds);

#endif
