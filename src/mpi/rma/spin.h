/* Loops that poll a window. */
#ifndef ORRERY_MPI_RMA_SPIN_H
#define ORRERY_MPI_RMA_SPIN_H

#include "mpi/core/types.h"

#include <stdint.h>

/*
 * What the rank last saw, which tells a loop that gets on from one that may be stuck. As an errand,
 * it stands for the writes to the rank's part of the window.
 */
struct spin {
    size_t looks_since_survey;
    uint64_t fetch_hash, memory_hash;
    uint64_t writes;
    double last_write;
    int missing_writes;   /* that a replay waits for */
    bool fetches_in_vain; /* the latest fetch gave what the one before did */
};

struct window_look {
    double start, cost;
};

/*
 * These surround a call that may be one turn of such a loop, which costs a look unless it waits.
 * After the second, all that is due by then has happened.
 */
struct window_look spin_begin(struct win *win);
void spin_end(struct win *win, struct window_look look);

/* Returns whether it ends a run of fetches that all gave the same. */
bool spin_note_fetch(struct spin *spin, struct rank *owner, const struct buffer *memory);

#endif
