/*
 * Private globals. The program's data stays at its own addresses for the process that is loaded;
 * every other process keeps its copy in a store, which holds one contiguous image of each segment.
 */
#ifndef ORRERY_PROCESS_SEGMENTS_H
#define ORRERY_PROCESS_SEGMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct segment {
    uintptr_t start;
    size_t size;
    size_t offset; /* of its image in a store */
};

struct segment_table {
    struct segment *items;
    size_t count;
};

struct store_arena {
    char *start;
    size_t stride;
};

extern struct segment_table segments;

/* Notes the data of the private objects. Call it before any of their constructors has run. */
void segments_snapshot(void);

/* From now on, all processes share their data. */
void segments_share(void);

struct store_arena segments_reserve_stores(size_t count);

/* Gives a store that was never used the data of the snapshot. */
void segments_fill(char *store);

/* Saves the loaded data in one store, and loads that of another. */
void segments_swap(char *save_to, char *load_from);

static inline void *segments_locate(char *store, const void *address)
{
    for (size_t i = 0; i < segments.count; i++) {
        size_t distance = (uintptr_t)address - segments.items[i].start;
        if (distance < segments.items[i].size)
            return store + segments.items[i].offset + distance;
    }
    return (void *)address;
}

#endif
