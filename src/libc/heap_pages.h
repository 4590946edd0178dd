/*
 * With no computation to measure, a job may spend most of its time in the faults that give its
 * blocks their pages. Huge pages come several times faster, and are cut up for the blocks.
 */
#ifndef ORRERY_LIBC_HEAP_PAGES_H
#define ORRERY_LIBC_HEAP_PAGES_H

#include <stddef.h>

enum {
    LEAST_PAGED_BLOCK = 256 << 10
};

/* For one that is just allocated. It gets its pages now if others of its size have used theirs. */
void heap_pages_offer(void *block, size_t size);

#endif
