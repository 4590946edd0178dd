/* The timeline of a job with too many ranks for a lane each: shares of time, by group of ranks. */
#ifndef ORRERY_OBSERVE_REPORT_BINS_H
#define ORRERY_OBSERVE_REPORT_BINS_H

#include "observe/analysis/records.h"

void bins_start(void);
void bins_add_burst(const struct burst_record *burst);
void bins_add_call(const struct call_record *call);

/* Writes members of the timeline. */
void bins_write(double seconds);

#endif
