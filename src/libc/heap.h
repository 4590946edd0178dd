/* The program's large blocks, from malloc() and its kin or from C++'s `new`. */
#ifndef ORRERY_LIBC_HEAP_H
#define ORRERY_LIBC_HEAP_H

#include "libc/heap_blocks.h"

/* For what a rank's main thread does. Any may be NULL. None may suspend. */
extern struct heap_watcher {
    /* These two are called between bursts, on the stack that allocates. */
    bool (*should_fold)(size_t bytes);
    void (*allocated)(void *block, size_t bytes); /* unless it is folded */
    void (*released)(void *block);                /* of any size */
} heap_watcher;

/* Call it once the settings are known. */
void heap_start(void);

/* Shows the watcher the blocks of at least this size. */
void heap_watch_from(size_t bytes);

/* Keeps the list of heap_blocks.h from now on. */
void heap_list_blocks(void (*on_release)(struct heap_block block));

/* In a library that only passes on what the program asks for, or allocates for itself. */
bool heap_is_in_runtime(const void *code);

/* Set with workers: told of each large block that is new, and holds zeros or nothing yet. */
extern void (*heap_on_block_of_worker)(void *block, size_t size);

#endif
