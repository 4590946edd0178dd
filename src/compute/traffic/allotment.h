/* What a process has of its node's memory and caches. Only where nodes are modelled. */
#ifndef ORRERY_COMPUTE_TRAFFIC_ALLOTMENT_H
#define ORRERY_COMPUTE_TRAFFIC_ALLOTMENT_H

#include "model/node/traffic.h"
#include "process/libc_state.h"
#include "process/threads/pthreads.h"

static inline bool has_limited_memory(const struct process *self)
{
    return core_at(self->index)->node->spec->memory_bandwidth > 0;
}

static inline bool has_team(const struct process *self)
{
    return self->has_threads && pthreads_cores(self) > 1;
}

static inline double most_for_core(const struct node_spec *spec)
{
    return spec->core_memory_bandwidth > 0 ? spec->core_memory_bandwidth
                                           : spec->memory_bandwidth / spec->regions;
}

#endif
