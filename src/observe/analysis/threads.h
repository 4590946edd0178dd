/*
 * A rank's other threads. One that calls MPI has a profile like a rank's. The others are only
 * links in a chain of work, and a wait for them alone counts as computation, as in OpenMP.
 */
#ifndef ORRERY_OBSERVE_ANALYSIS_THREADS_H
#define ORRERY_OBSERVE_ANALYSIS_THREADS_H

#include "observe/analysis/facts.h"

void threads_begin(const struct progress *progress);
void threads_end(const struct progress *progress);
void threads_wake(const struct thread_waking *waking);
void threads_end_pause(const struct thread_pause *pause);

#endif
