/* Writes a time-independent trace, from the observers' events. */
#ifndef ORRERY_REPLAY_RECORD_RECORDER_H
#define ORRERY_REPLAY_RECORD_RECORDER_H

#include <stddef.h>

/*
 * Does nothing unless the settings ask for such a trace. `region_of`, which may be NULL, numbers
 * the code that a rank has just run, so it must be told of calls first.
 */
void recorder_start(size_t rank_count, long (*region_of)(int rank));

/* For a job that is cut short. */
void recorder_abandon(void);

#endif
