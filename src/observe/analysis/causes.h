/*
 * What waits are due to in the end. The rank that is waited for may itself be waiting, so a wait is
 * blamed on all that the chain which ended it did meanwhile.
 */
#ifndef ORRERY_OBSERVE_ANALYSIS_CAUSES_H
#define ORRERY_OBSERVE_ANALYSIS_CAUSES_H

#include "observe/analysis/critical_path.h"
#include "observe/analysis/tally.h"

/* Past the first thousands, only a sample of the waits is followed, by their length. */
void causes_note_wait(enum activity kind, const struct moment *chain, double start, double end);

struct cause {
    int rank;                    /* -1 if no one rank stands out, or if it is the network */
    const struct account *place; /* of a site or a region that is kept; NULL if none is known */
    double share;                /* of these waits, that is due to that rank, or else that place */
};

/* Once sites and regions are resolved. */
struct cause cause_of_waits(enum activity kind);

#endif
