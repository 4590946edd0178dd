/*
 * Whether the members of a communicator make the same collective calls. The first to make each
 * writes its arguments in a ledger that they share, and the others compare theirs. A mismatch
 * ends the job, or makes the call fail where errors return. Nothing else here suspends.
 */
#ifndef ORRERY_CHECK_COLLECTIVES_H
#define ORRERY_CHECK_COLLECTIVES_H

#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"

/* For a schedule that is planned and not started. `root` is as the program gave it. */
void mismatch_check_collective(struct schedule *schedule, const struct collective *collective,
                               enum coll_mode mode, int root, const struct task *task);

/* For a member's communicator that is going away. Accepts NULL. */
void ledger_release(struct ledger *ledger);

/* Once every rank has ended: warns of the collectives that some members never called. */
void mismatch_report_absences(void);

#endif
