/*
 * A program that times every small piece of its work would have no burst long enough to correct,
 * or to give to a worker. So most of its readings are glances, which leave the burst running. Their
 * dates follow from what the rank's earlier bursts were charged.
 */
#ifndef ORRERY_COMPUTE_GLANCE_H
#define ORRERY_COMPUTE_GLANCE_H

#include "compute/burst.h"

/* Where every reading must be seen. */
extern bool glances_are_forbidden;

/* At the end of a look: so many readings may be glances from now on. */
void glances_allow(struct process *self, unsigned count);

/* Those since the last call. */
unsigned glances_collect(struct process *self);

/* Whether that has ended the latest burst, at whichever reading came next. */
bool glances_have_run_out(const struct process *self);

/*
 * In the process's program, on any thread. Ends the pause of a watch that started `earlier` seconds
 * into the burst. False if the burst must end for this reading.
 */
bool glance_in_pause(struct process *self, struct stopwatch *watch, int64_t pause, double earlier,
                     double *now);

/* The same, for a caller that may be anyone but a worker. */
bool glance_at_home(double *now);

/* Before and after a burst is paid for, of a process that has `glances`. */
void glances_price(struct process *self, struct burst_record *burst);
void glances_settle(struct process *self, const struct burst_record *burst);

#endif
