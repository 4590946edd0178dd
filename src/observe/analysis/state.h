/* What the analysis has in the place of the simulation's own, which its thread may not touch. */
#ifndef ORRERY_OBSERVE_ANALYSIS_STATE_H
#define ORRERY_OBSERVE_ANALYSIS_STATE_H

#include "base/memory.h"

struct analysis {
    struct memory_pool pool;
    size_t rank_count; /* as far as it has read */
    bool has_modelled_nodes;
};

extern __attribute__((visibility("hidden"))) struct analysis analysis;

void analysis_start(void);

static inline void *analysis_take(size_t size)
{
    return pool_take_from(&analysis.pool, size);
}

static inline void analysis_give(void *memory, size_t size)
{
    pool_give_to(&analysis.pool, memory, size);
}

/* A zeroed item that is never freed. It has its own cache lines, and many share a huge page. */
void *analysis_item_create(size_t size);

#endif
