/*
 * This machine's cores do not all run at one pace: some are of a slower kind, or share their
 * circuits with another job. A rank that waits for its neighbours would see only the slowest. So
 * each core's bursts are held against what the same ranks took before, and scaled to the mean.
 */
#ifndef ORRERY_WORKERS_PACES_H
#define ORRERY_WORKERS_PACES_H

#include <stddef.h>

enum {
    NO_CORE = -1
};

void paces_start(size_t workers);

/* That of the calling thread. */
int core_here(void);

/* How much longer than on a usual core a burst takes on that one, lately. */
double pace_of(int core);

/* How well the lengths of a place's bursts can be foreseen. Zero at first. */
struct regularity {
    float spread; /* the mean relative error */
    unsigned witnesses;
};

/* A burst on that core has taken that many times its usual length. */
void pace_note(int core, double ratio, struct regularity *regularity);

#endif
