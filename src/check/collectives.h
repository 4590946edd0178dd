/*
 * Whether the members of a communicator make the same collective calls. The first to make each
 * writes its arguments in a ledger that they share, and the others compare theirs. A mismatch
 * ends the job, or makes the call fail where errors return. Nothing else here suspends.
 */
#ifndef ORRERY_CHECK_COLLECTIVES_H
#define ORRERY_CHECK_COLLECTIVES_H

void mismatches_watch_collectives(void);

/* Once every rank has ended: warns of the collectives that some members never called. */
void mismatch_report_absences(void);

#endif
