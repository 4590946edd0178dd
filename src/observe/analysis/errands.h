/* Follows all that ranks wait for but messages: windows, partitions and files. */
#ifndef ORRERY_OBSERVE_ANALYSIS_ERRANDS_H
#define ORRERY_OBSERVE_ANALYSIS_ERRANDS_H

#include "observe/analysis/ranks.h"

void errands_begin(const struct errand_start *start);
void errands_join(const struct errand_joining *joining);
void errands_await(const struct mention *mention);
void errands_poll(const struct mention *mention);
void errands_end(const struct errand_end *end);
void errands_use_file(const struct file_use *use);

extern struct word_map errands;

static inline bool errand_exists(const void *address)
{
    return word_map_get(&errands, (uintptr_t)address) != NULL;
}

/* For the passages that are no message's. */
void errand_depart(const struct departure *departure);
void errand_arrive(const struct transfer_news *arrival);

#endif
