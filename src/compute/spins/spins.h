/*
 * Threads that hand over through memory. A slice's tick finds a loop that seems to spin, and from
 * then on a trap tells when a thread enters it. Stepping through a turn proves that it only waits.
 */
#ifndef ORRERY_COMPUTE_SPINS_SPINS_H
#define ORRERY_COMPUTE_SPINS_SPINS_H

/* Call it between bursts, before a thread is started. */
void spins_start(void);

#endif
