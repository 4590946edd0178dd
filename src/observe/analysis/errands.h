/* Follows all that ranks wait for but messages: windows, partitions and files. */
#ifndef ORRERY_OBSERVE_ANALYSIS_ERRANDS_H
#define ORRERY_OBSERVE_ANALYSIS_ERRANDS_H

#include "observe/analysis/ranks.h"

/* Fills in the events about errands. */
void errands_observe(struct observer *observer);

extern struct word_map errands;

static inline bool errand_exists(const void *address)
{
    return word_map_get(&errands, (uintptr_t)address) != NULL;
}

/* For the passages that are no message's. */
void errand_depart(const struct passage *passage);
void errand_arrive(const struct passage *passage);

/* The owner's call has needed a request that is an errand. */
void errand_see_request(const struct request *request);

#endif
