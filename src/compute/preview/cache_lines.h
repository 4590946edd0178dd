/* Whether the program has used a line of its memory, told by the time of a load. For x86-64. */
#ifndef ORRERY_COMPUTE_PREVIEW_CACHE_LINES_H
#define ORRERY_COMPUTE_PREVIEW_CACHE_LINES_H

#include <stdbool.h>
#include <stdint.h>

enum line_state {
    LINE_UNREADABLE,
    LINE_UNUSED,
    LINE_USED
};

/* All may be called from a handler. */

/* Takes it out of every cache. False if it is not readable. */
bool line_drop(uintptr_t address);

/* The same for one of many readable lines. It does not wait. */
void line_drop_soon(uintptr_t address);

/* Since it was dropped. */
enum line_state line_state(uintptr_t address);

#endif
