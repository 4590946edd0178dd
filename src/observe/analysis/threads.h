/*
 * A rank's other threads. One that calls MPI has a profile like a rank's. The others are only
 * links in a chain of work, and a wait for them alone counts as computation, as in OpenMP.
 */
#ifndef ORRERY_OBSERVE_ANALYSIS_THREADS_H
#define ORRERY_OBSERVE_ANALYSIS_THREADS_H

#include "observe/analysis/ranks.h"

/* Fills in the events about threads. */
void threads_observe(struct observer *observer);

#endif
