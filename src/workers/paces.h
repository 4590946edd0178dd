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

/* How much longer than on a usual core a burst takes on that one, lately. */
double pace_of(int core);

/*
 * A burst there has taken that many times its usual length. `spread` belongs to its place, and
 * keeps track of how well such lengths can be foreseen. It is 0 at first.
 */
void pace_note(int core, double ratio, float *spread);

#endif
