/* Finds out, by studies, that a process is in a loop that only waits, and skips turns of it. */
#ifndef ORRERY_COMPUTE_POLLING_LOOPS_H
#define ORRERY_COMPUTE_POLLING_LOOPS_H

#include "compute/polling/looking.h"

enum {
    LOOKS_BEFORE_STUDY = 2048,
    /* Studies may take a fraction of the real time that looks take, or would have taken. */
    LOOKS_PER_STEP = 256,
    LEAST_STEPS = 512,
    FIRST_CREDIT = LEAST_STEPS * LOOKS_PER_STEP,
    MOST_CREDIT = 8 * FIRST_CREDIT,
};

/* A loop that may end with no warning naps for this share of the time that it has waited. */
static const double NAP_SHARE = 2.5e-4;

/* The slow part of look_linger(), whose result it gives. May suspend. */
double loops_consider(struct process *self, int kind);

/* How many may go by unseen, as no loop could be recognised or studied meanwhile. */
unsigned loops_spare_looks(const struct looking *looking);

/* After news, the process has to reach a loop's anchor again. */
void loops_leave(struct loops *loops);

void loops_destroy(struct process *self);

/* Whether the process is in a loop that is proven to only wait. */
bool loops_is_in_one(const struct loops *loops);

/* Whether the latest study failed, and saw much code run between two looks. */
bool loops_saw_work(const struct loops *loops);

#endif
