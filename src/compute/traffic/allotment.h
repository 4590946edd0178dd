/* What a process has of its node's memory and caches. Only where nodes are modelled. */
#ifndef ORRERY_COMPUTE_TRAFFIC_ALLOTMENT_H
#define ORRERY_COMPUTE_TRAFFIC_ALLOTMENT_H

#include "model/node/traffic.h"
#include "process/libc_state.h"
#include "process/peak_memory.h"
#include "process/threads/pthreads.h"

static inline bool has_limited_memory(const struct process *self)
{
    return core_at(self->index)->node->spec->memory_bandwidth > 0;
}

static inline bool has_team(const struct process *self)
{
    return self->has_threads && pthreads_cores(self) > 1;
}

/* The bytes that each of its threads has. */
static inline double cache_share_of(const struct process *self)
{
    const struct core *core = core_at(self->index);
    const struct node *node = core->node;

    if (has_team(self))
        return node->spec->cache_size * node->spec->caches / node->core_count;
    return node->spec->cache_size / node->cache_residents[core->cache];
}

/* Those that start in the region of that core. */
static inline double ranks_in_region(const struct core *core)
{
    const struct node_spec *spec = core->spec;
    double ranks = 0;

    for (uint32_t cache = 0; cache < spec->caches; cache++)
        if (cache * spec->regions / spec->caches == core->region)
            ranks += core->node->cache_residents[cache];
    return ranks;
}

/* The share of the process's accesses that would miss its cache, if they covered all its memory. */
static inline double most_missed_by(const struct process *self)
{
    return traffic_miss_rate(core_at(self->index), job_peak_bytes() / (double)process_count());
}

static inline double most_for_core(const struct node_spec *spec)
{
    return spec->core_memory_bandwidth > 0 ? spec->core_memory_bandwidth
                                           : spec->memory_bandwidth / spec->regions;
}

#endif
