/*
 * The bursts of a process that has threads. Threads also meet where we cannot see it: in an atomic
 * counter, a flag, or the kernel. So a timer cuts their bursts into slices, which keeps their
 * clocks close together, and finds those that only spin or are blocked.
 */
#ifndef ORRERY_COMPUTE_SLICES_H
#define ORRERY_COMPUTE_SLICES_H

#include "process/process.h"

#include <ucontext.h>

/* Call it between bursts, before a thread is started. */
void slices_start(void);

/* For burst_end() and burst_begin(). Each suspends until it is the thread's turn. */
void slices_end_burst(struct process *self, const void *caller);
void slices_begin_burst(struct process *self);

/* What a handler does between these two is neither cut nor added to the burst's seconds. */
double slices_pause(struct process *self);
void slices_go_on(struct process *self, double seconds);

/* For a handler that has found the running thread in its own code: whether it may be suspended. */
bool slices_can_cut(const struct process *self);

/* Then ends its burst, as one of so many seconds of this machine, but waits for no turn. */
void slices_cut_at(struct process *self, double seconds);

/* If set, ends each tick of a measured burst that could cut. `repeats` is a sign of a spin. */
extern void (*slices_on_tick)(struct process *self, ucontext_t *registers, bool repeats);

/* As cpu_execute(), on the cores of the process. */
void slices_execute(struct process *self, double flops);

/* In a burst that an OpenMP runtime has spent spinning: ends it, waits a little, begins the next.
 */
void slices_idle_in_openmp(struct process *self);

/* No tick comes until the next burst begins: for a real wait, which one would cut short. */
void slices_hold(void);

#endif
