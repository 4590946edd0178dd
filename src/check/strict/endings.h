/* What a program must have finished by MPI_Finalize. */
#ifndef ORRERY_CHECK_STRICT_ENDINGS_H
#define ORRERY_CHECK_STRICT_ENDINGS_H

/* Call it before anything else starts to observe the freeing of requests. */
void endings_watch(void);

/* Once every rank has ended. */
void endings_report_unreceived(void);

#endif
