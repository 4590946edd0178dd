/*
 * The bursts of a process that has threads. Threads also meet where we cannot see it: in an atomic
 * counter, a flag, or the kernel. So a timer cuts their bursts into slices, which keeps their
 * clocks close together, and finds those that only spin or are blocked.
 */
#ifndef ORRERY_COMPUTE_SLICES_H
#define ORRERY_COMPUTE_SLICES_H

#include "process/process.h"

/* Call it between bursts, before a thread is started. */
void slices_start(void);

/* For burst_end() and burst_begin(). Each suspends until it is the thread's turn. */
void slices_end_burst(struct process *self, const void *caller);
void slices_begin_burst(struct process *self);

/* As cpu_execute(), on the cores of the process. */
void slices_execute(struct process *self, double flops);

/* In a burst that an OpenMP runtime has spent spinning: ends it, waits a little, begins the next.
 */
void slices_idle_in_openmp(struct process *self);

/* No tick comes until the next burst begins: for a real wait, which one would cut short. */
void slices_hold(void);

#endif
