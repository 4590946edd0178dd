/*
 * Private globals. The program's data stays at its own addresses for the process that is loaded;
 * every other process keeps its copy in a store, which holds one contiguous image of each segment.
 */
#ifndef ORRERY_PROCESS_IMAGE_SEGMENTS_H
#define ORRERY_PROCESS_IMAGE_SEGMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct segment {
    uintptr_t start;
    size_t size;
    size_t offset; /* of its image in a store */
};

/* Parts of segments. */
struct pieces {
    struct piece_of_data *items;
    size_t count, capacity;
};

/* The data of some objects, which is swapped as one. */
struct image {
    struct segment *segments;
    size_t count, capacity;
    struct pieces copied, moved, initialised;
    size_t store_size;
};

struct store_arena {
    char *start;
    size_t stride;
};

/* That of the program, and of the libraries that were loaded with it. */
extern struct image program_image;

struct object;

/* Both note data, so call them before any constructor of their objects has run. */
void segments_snapshot(void);
void segments_add_object(struct image *image, const struct object *object);

/* From now on, all processes share the program's data. */
void segments_share(void);

struct store_arena segments_reserve_stores(const struct image *image, size_t count);

/* Gives the memory of a store that has an arena to itself back to the system. */
void segments_release_store(const struct image *image, char *store);

/* Gives a store that was never used the data of the snapshot. */
void segments_fill(const struct image *image, char *store);

/* Saves the loaded data in one store, and loads that of another. */
void segments_swap(const struct image *image, char *save_to, char *load_from);

/* Whether [low, high) is partly in one of the segments, and partly not. */
bool segments_straddle(const struct image *image, const void *low, const void *high);

static inline void *segments_locate(const struct image *image, char *store, const void *address)
{
    for (size_t i = 0; i < image->count; i++) {
        size_t distance = (uintptr_t)address - image->segments[i].start;
        if (distance < image->segments[i].size)
            return store + image->segments[i].offset + distance;
    }
    return (void *)address;
}

#endif
