/* Hands queued bursts to the crew, one at a time in each lane, and takes them back. */
#ifndef ORRERY_WORKERS_DISPATCH_H
#define ORRERY_WORKERS_DISPATCH_H

#include "workers/outing.h"

void dispatch_start(size_t workers, void (*look_around)(void));

/* On the process's stack, just before leg_begin(). */
void dispatch_queue(struct outing *outing);

/* Each rank then keeps to one. */
bool dispatch_has_worker_for_each_rank(void);

/* Whether the coming burst would be slowed by staying, as its data is in another worker's cache. */
bool dispatch_is_cold_at_home(const struct outing *outing);

/* Waits until no burst runs on a worker. False if that takes more real seconds than `patience`. */
bool dispatch_empty_crew(double patience);

/* The seconds from which a burst is worth handing over: more where swaps are costly. */
double dispatch_least_burst(void);

/* The real seconds in which the simulation's thread ran a burst as a worker, or waited for one. */
double dispatch_spare_time(void);

#endif
