/* Writes a time-independent trace, from the observers' events. */
#ifndef ORRERY_REPLAY_RECORD_RECORDER_H
#define ORRERY_REPLAY_RECORD_RECORDER_H

#include <stddef.h>

/*
 * Does nothing unless the settings ask for such a trace. Call it after explain_start(), whose
 * regions it numbers.
 */
void recorder_start(size_t rank_count);

#endif
