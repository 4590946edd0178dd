/* What is charged for a burst in a job with workers, and what is learnt from it. */
#ifndef ORRERY_WORKERS_ACCOUNT_H
#define ORRERY_WORKERS_ACCOUNT_H

#include "compute/burst.h"
#include "workers/outing.h"

/* Seconds of this machine, in all bursts so far. */
struct accounts {
    double seconds, seconds_away, seconds_in_turns;
    size_t open_count; /* of bursts that have left, and are yet to be settled */
};

extern struct accounts accounts;

/* Made if need be. */
struct outing *outing_of(struct process *self);

/* Once a worker has run it. */
void account_add_leg(struct outing *outing);

/* Takes the place of burst_pay(). */
void account_settle(struct process *self, struct burst_record *burst);

#endif
