/* This machine's free memory in pieces smaller than a huge page. For any thread, and handlers. */
#ifndef ORRERY_COMPUTE_PACE_FRAGMENTS_H
#define ORRERY_COMPUTE_PACE_FRAGMENTS_H

#include <stddef.h>

/* All in bytes. */
struct free_memory {
    size_t in_fragments, in_blocks;
};

/* Once, before the next. */
void fragments_start(void);

/* Zero if the kernel does not tell. */
struct free_memory free_memory_now(void);

/* The same from the text of /proc/buddyinfo. */
struct free_memory free_memory_in(const char *text);

/* How many a job could still take. Zero at first, but for a guess at those that it could not. */
struct fragment_count {
    size_t unusable;            /* they lie among the kernel's own pages */
    size_t job_size, in_blocks; /* when it last looked at whole blocks */
};

size_t fragments_usable(struct fragment_count *count, size_t job_size, struct free_memory memory);

/* Adds a touched block's worth, through the unused addresses of a huge page. One page stays. */
void fragments_add_block(char *block);

#endif
