/* Loads that only fill the caches, from memory that may be gone. A core drops most prefetches. */
#ifndef ORRERY_PROCESS_SAFE_LOADS_H
#define ORRERY_PROCESS_SAFE_LOADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

/* On any thread. It reads each line of at least one, and stops at the first that is unreadable. */
void safe_load_lines(uintptr_t start, size_t bytes);

/* In a handler of faults: whether this was one of those, which is then over. */
bool safe_loads_mend(ucontext_t *registers);

#endif
