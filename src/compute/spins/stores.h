/*
 * The instructions that end other threads' spins. One is found by stepping through a thread while
 * others wait, and gets a trap: its date is then that of the hand-over.
 */
#ifndef ORRERY_COMPUTE_SPINS_STORES_H
#define ORRERY_COMPUTE_SPINS_STORES_H

#include "compute/spins/traps.h"

/* A spin has been ended by one that has no trap. */
void stores_note_unknown(void);

/* For a handler that is about to return to the program, with so many seconds on the stopwatch. */
void stores_seek(struct process *self, ucontext_t *registers, double seconds);

#endif
