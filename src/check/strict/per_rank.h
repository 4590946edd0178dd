/* State that one part of the checker keeps for each rank. */
#ifndef ORRERY_CHECK_STRICT_PER_RANK_H
#define ORRERY_CHECK_STRICT_PER_RANK_H

#include "base/memory.h"
#include "mpi/core/rank.h"

struct per_rank {
    void **items;
    size_t capacity;
};

/* Zeroed on first use. It never moves. */
static inline void *per_rank_at(struct per_rank *all, const struct rank *rank, size_t size)
{
    size_t index = (size_t)rank->process.index;

    all->items = make_zeroed_room(all->items, index, &all->capacity, sizeof *all->items);
    if (!all->items[index])
        all->items[index] = allocate_zeroed(1, size);
    return all->items[index];
}

#endif
