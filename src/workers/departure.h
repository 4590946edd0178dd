/* Which bursts go to workers. */
#ifndef ORRERY_WORKERS_DEPARTURE_H
#define ORRERY_WORKERS_DEPARTURE_H

#include "process/process.h"

void departures_start(size_t workers);

/* A job of short bursts alone stops considering them. Call this when it is seen to compute. */
void departures_wake(void);

/* For a process that a signal has found at home, in its own code: it goes away if it may. */
void departure_in_mid_burst(struct process *self);

/* Why no burst leaves any more, as a clause. Or NULL. */
const char *departures_obstacle(void);

#endif
