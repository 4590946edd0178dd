/* Which part of a measured time is taken for an interrupt, of this machine or its hypervisor. */
#ifndef ORRERY_COMPUTE_PACE_INTERRUPTS_H
#define ORRERY_COMPUTE_PACE_INTERRUPTS_H

#include "process/process.h"

/*
 * For the burst that the process is ending. `expected` is the longer of its last two of that kind.
 * Each returns what is left of the seconds: without the timers that are known to recur, and then
 * without a stray interrupt, which takes two earlier bursts to tell.
 */
double interrupts_remove_beat(const struct process *self, double expected, double seconds);
double interrupts_remove_stray(struct process *self, double expected, double seconds);

/* Every burst counts towards the time in which the beats are learnt. */
void interrupts_count_burst(double seconds);

/* For samples, which are too few to show a beat: whether one is trusted to explain the excess. */
bool interrupt_may_explain(double excess);

#endif
