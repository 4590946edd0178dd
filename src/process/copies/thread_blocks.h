/* Thread pointers for lanes. Only the C library can make one, and only for a kernel thread. */
#ifndef ORRERY_PROCESS_COPIES_THREAD_BLOCKS_H
#define ORRERY_PROCESS_COPIES_THREAD_BLOCKS_H

#include "process/image/objects.h"

/* Makes up to `count`, each of a thread that sleeps for good. Returns how many it could. */
size_t thread_blocks_make(const struct objects *objects, void **pointers, size_t count);

#endif
