/* The program's memory as a preview sees it: stores go to copies, and each line used is noted. */
#ifndef ORRERY_COMPUTE_PREVIEW_OVERLAY_H
#define ORRERY_COMPUTE_PREVIEW_OVERLAY_H

#include "base/compiler.h"

#include <stdbool.h>

struct used_line {
    uintptr_t address;
    uint64_t stored, unknown; /* a bit for each byte */
    uint8_t *copy;            /* of those that were stored */
    struct used_line *next_in_slot;
    uint32_t first_use, last_use; /* dates */
    bool is_read;                 /* at its first use */
    bool is_written;
    bool is_fetched, was_cold;
};

enum overlay_fault {
    OVERLAY_WORKS,
    OVERLAY_IS_FULL,
    OVERLAY_LACKS_PAGE,
    OVERLAY_LACKS_VALUE
};

enum {
    SNAPSHOT_BYTES = 8192
};

/* Whole lines of memory, as they were. */
struct snapshot {
    uintptr_t address;
    size_t size;
    uint8_t bytes[SNAPSHOT_BYTES];
};

struct overlay {
    /* In hindsight. It hides that part of memory, and the caches then no longer matter. */
    const struct snapshot *snapshot;
    uint32_t date; /* its user counts instructions here */
    enum overlay_fault fault;
    struct used_line *lines; /* in the order of their first use */
    size_t line_count, capacity;
    struct used_line **slots;
    uint8_t (*copies)[CACHE_LINE];
    size_t copy_count;
    struct known_page *pages;
};

/* The capacity is in lines, and a power of two. The rest may be called from a handler. */
struct overlay overlay_create(size_t capacity);

/* From that line on, as far as memory is readable. */
void snapshot_take(struct snapshot *snapshot, uintptr_t address);

void overlay_clear(struct overlay *self);

/* These take up to a line's bytes. One that fails sets `fault`. */
void overlay_load(struct overlay *self, uintptr_t address, size_t size, void *value);
void overlay_store(struct overlay *self, uintptr_t address, size_t size, const void *value);

/* Only notes the use, and brings nothing into the caches. What is written is unknown from then on.
 */
void overlay_touch(struct overlay *self, uintptr_t address, size_t size, bool is_written);

/* Drops the lines that were loaded from pages in no cache, so that the program misses them too. */
void overlay_cool(const struct overlay *self);

#endif
