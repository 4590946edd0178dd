/*
 * What each rank did, in bounded memory. Once there are too many calls and bursts, short ones are
 * fused into stretches. Long ones stay as they were, and so do two excerpts of the run.
 */
#ifndef ORRERY_OBSERVE_REPORT_LANES_H
#define ORRERY_OBSERVE_REPORT_LANES_H

#include "observe/analysis/records.h"

void lanes_add_burst(const struct burst_record *burst);
void lanes_add_call(const struct call_record *call);
void lanes_add_pause(const struct pause_record *pause);

/* Writes the number by which the page knows that thread's lane. The main one's is the rank. */
void lanes_write_number(int rank, unsigned thread);

/* Whether the rank's latest call belongs to an excerpt. */
bool lanes_are_in_excerpt(int rank);

/* Earlier excerpts are given up. */
double lanes_first_excerpt(void);

/* Writes members of the timeline. */
void lanes_write(void);

#endif
