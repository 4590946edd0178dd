/* This machine's free memory in pieces smaller than a huge page. For any thread, and handlers. */
#ifndef ORRERY_COMPUTE_PACE_FRAGMENTS_H
#define ORRERY_COMPUTE_PACE_FRAGMENTS_H

#include <stddef.h>

/* 0 if the kernel does not tell. */
size_t fragments_bytes(void);

/* The same from the text of /proc/buddyinfo. */
size_t fragments_bytes_in(const char *text);

/* Adds a touched block's worth, through the unused addresses of a huge page. One page stays. */
void fragments_add_block(char *block);

#endif
