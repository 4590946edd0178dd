/*
 * A rank's large heap blocks, by their order of allocation. Ranks that run the same code use the
 * same parts of the same blocks, so one rank's lines show what to fetch for the others.
 */
#ifndef ORRERY_COMPUTE_WARMING_BLOCKS_H
#define ORRERY_COMPUTE_WARMING_BLOCKS_H

#include "process/image/object.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_BLOCKS = 32,
    PARTS_OF_BLOCK = 64
};

struct block {
    struct range range;
    unsigned serial;
    uint64_t used_parts; /* a bit for each */
};

/* Zero at first. Those that find no room are left out. */
struct blocks {
    unsigned count, latest_serial;
    struct block items[MOST_BLOCKS];
};

void blocks_add(struct blocks *self, struct range range);
void blocks_remove(struct blocks *self, uintptr_t start);

/* Both are false if the address is not held. */
bool block_note_use(struct block *self, uintptr_t address);
bool blocks_note_use(struct blocks *self, uintptr_t address);

/* Each block gets the uses of the other rank's with its serial. */
void blocks_copy_uses(struct blocks *self, const struct blocks *other);

/* The next run of used parts, from `*part` on, which it moves. Empty at the end. */
struct range block_next_used(const struct block *self, int *part);

#endif
