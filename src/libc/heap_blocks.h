/* The size of each block that a rank's own code has allocated. Any thread may call these. */
#ifndef ORRERY_LIBC_HEAP_BLOCKS_H
#define ORRERY_LIBC_HEAP_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap_block {
    uintptr_t start;
    size_t size;    /* 0 if there is no such block */
    uintptr_t site; /* of its allocation */
};

extern bool heap_blocks_are_listed;

/* `on_release` is told of each listed block that a rank's own code frees, before it does. */
void heap_blocks_start(void (*on_release)(struct heap_block block));

struct heap_block heap_block_at(uintptr_t address);

/* For the allocator. */
void heap_blocks_add(void *block, size_t size, const void *caller);
void heap_blocks_remove(void *block);

/* The program has asked how much room it really got, and may use it all. */
void heap_blocks_enlarge(void *block, size_t size);

#endif
