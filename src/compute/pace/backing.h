/*
 * A virtual machine may give its free pages back to its host. The first touch of one then takes ten
 * times as long, inside a burst. The kernel gives back only whole blocks, and hands out fragments
 * first. So a stock of those is kept ahead of a job that grows.
 */
#ifndef ORRERY_COMPUTE_PACE_BACKING_H
#define ORRERY_COMPUTE_PACE_BACKING_H

#include "compute/pace/gauge.h"

#include <stdbool.h>

/* Once, before any other. */
void backing_start(void);

/* Once the job's size no longer tells of new pages. */
void backing_stop(void);

/* Whether this is such a machine. A long burst must then be interrupted for a refill. */
bool backing_is_kept(void);

/* These are for any thread, and for handlers, and keep errno. The first costs a system call. */
bool backing_is_low(void);

/* Takes about as long as the pages would have. The caller leaves that out of its burst. */
void backing_refill(void);

/* Both, right after the calling thread has computed. */
void backing_after_stint(struct stint stint);

/* Both, off the stopwatch of the burst that the simulation's thread is in. */
void backing_refill_at_home(void);

/* Seconds until that is next due. Few only while the job grows, as a tick disturbs its burst. */
double backing_next_pause(double longest);

#endif
