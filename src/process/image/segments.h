/*
 * Private globals. The program's data stays at its own addresses for the resident process;
 * every other process keeps its data in a store, which holds one contiguous copy of each segment.
 */
#ifndef ORRERY_PROCESS_IMAGE_SEGMENTS_H
#define ORRERY_PROCESS_IMAGE_SEGMENTS_H

#include "process/image/objects.h"
#include "process/image/tracker.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* The kernel moves a whole page table at once between addresses that agree modulo its reach. */
    PAGE_TABLE_REACH = 2 << 20
};

struct segment {
    uintptr_t start;
    size_t size;
    size_t offset;                /* of its copy in a store */
    size_t copied_end, moved_end; /* of its pieces, which follow those of the one before */
    struct tracker *tracker;      /* NULL until it is first needed */
    bool is_trackable;
};

struct piece_of_data {
    char *address;
    size_t size, offset;
    const char *snapshot; /* only for the parts that do not start as zeros */
};

/* Parts of segments. */
struct pieces {
    struct piece_of_data *items;
    size_t count, capacity;
};

struct ranges {
    struct range *items;
    size_t count, capacity;
};

/* The data of some objects, which is swapped as one. */
struct segments {
    struct segment *items;
    size_t count, capacity;
    struct pieces copied, moved, initialised;
    size_t store_size, store_count;
    bool has_trackable;              /* a store then ends in a stamp for each segment */
    struct ranges shared_variables;  /* which are left out */
    struct ranges private_variables; /* of libraries, and moved into the program */
};

/* Both note data, so call them before any constructor of their objects has run. */
void segments_snapshot(struct segments *segments, const struct objects *objects);
void segments_add_object(struct segments *segments, const struct object *object);

/* Adds variables that belong to no object, with their present values. Call it before those. */
void segments_add_variables(struct segments *segments, void *start, size_t size);

/* From now on, all processes share this data. */
void segments_share(struct segments *segments);

/* Saves the resident data in one store, and loads that of another. See trackers_look(). */
void segments_swap(struct segments *segments, char *save_to, char *load_from);

/* Whether [low, high) is partly in one of the segments, and partly not. */
bool segments_straddle(const struct segments *segments, const void *low, const void *high);

static inline tracker_stamp *segments_stamp(const struct segments *segments, char *store,
                                            size_t index)
{
    return (tracker_stamp *)(store + segments->store_size) + index;
}

/* Where the store has that address, which the caller may write to. Else the address itself. */
static inline void *segments_locate(const struct segments *segments, char *store,
                                    const void *address)
{
    for (size_t i = 0; i < segments->count; i++) {
        const struct segment *segment = &segments->items[i];
        size_t distance = (uintptr_t)address - segment->start;

        if (distance >= segment->size)
            continue;
        if (segment->tracker)
            *segments_stamp(segments, store, i) = STAMP_REACHED;
        return store + segment->offset + distance;
    }
    return (void *)address;
}

#endif
