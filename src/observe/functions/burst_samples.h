/* Where a timer has found each rank's burst, until that ends and its region is known. */
#ifndef ORRERY_OBSERVE_FUNCTIONS_BURST_SAMPLES_H
#define ORRERY_OBSERVE_FUNCTIONS_BURST_SAMPLES_H

#include "observe/analysis/facts.h"

/* Comes before any sample. */
void burst_samples_start(void);

/* For a timer's handler, on whichever thread runs the rank. */
void burst_samples_add(size_t rank, uintptr_t address);

/* Takes one of the rank's, and fills in its address and count. False if there is none. */
bool burst_samples_take(size_t rank, struct burst_sample *sample);

#endif
