/* A rank that fits its cache is fetched before a place's bursts, at least until a trial ends. */
#ifndef ORRERY_COMPUTE_WARMING_EARLY_H
#define ORRERY_COMPUTE_WARMING_EARLY_H

#include "process/process.h"

/* The bytes that its cache would keep, as far as this machine's can stand for that. */
double cache_bytes_of(const struct process *self);

/* Before each burst. The most bytes that are worth fetching for it, or 0. */
double early_bytes_for(const struct process *self);

/* A burst at that place has been fetched for, and has ended. */
void early_note_end(uint64_t place);

#endif
