/*
 * Loops that poll a window. Each turn must take simulated time, and a long wait must not take
 * long in real time, so a run of calls that learn nothing new is charged more and more.
 */
#ifndef ORRERY_MPI_RMA_SPIN_H
#define ORRERY_MPI_RMA_SPIN_H

#include "mpi/types.h"

#include <stdint.h>

struct spin {
    double latest_date;
    long streak;
    size_t polls_since_survey;
    uint64_t fetch_hash, memory_hash;
};

/* Charges one poll, and lets all that is due by then happen. */
void spin_pause(struct win *win);

/* Something has changed, so the rank is not waiting in vain. */
static inline void spin_reset(struct spin *spin)
{
    spin->streak = 0;
}

/* Resets the spin unless this fetch finds what the last one found. */
void spin_note_fetch(struct spin *spin, struct rank *owner, const struct buffer *memory);

#endif
