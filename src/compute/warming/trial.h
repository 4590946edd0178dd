/*
 * One rank at a time is on trial. Its lines are fetched before some of its bursts, off the clock,
 * and those are compared with the rest. The lines are all that it holds, or those of its loop.
 */
#ifndef ORRERY_COMPUTE_WARMING_TRIAL_H
#define ORRERY_COMPUTE_WARMING_TRIAL_H

#include "process/process.h"

/* After a burst at a place with long ones, of a rank that is on none. */
void trial_consider(struct process *self, double seconds, double raw_seconds);

/* The rest are for the rank that is on trial, as `struct burst_cache_rules` has them. */
bool trial_prepares_next(const struct process *self);
void trial_begin_burst(struct process *self);
double trial_excuse(struct process *self, double seconds);
void trial_end_burst(struct process *self, double seconds);

#endif
