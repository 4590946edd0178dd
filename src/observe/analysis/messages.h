/* Follows messages and requests, to learn who waits for whom. */
#ifndef ORRERY_OBSERVE_ANALYSIS_MESSAGES_H
#define ORRERY_OBSERVE_ANALYSIS_MESSAGES_H

#include "mpi/core/observers.h"

/* Fills in the events about messages and requests. */
void messages_observe(struct observer *observer);

/* Comes before any call of a thread other than a rank's main one. */
void messages_expect_threads(void);

#endif
