/* Which of the running rank's variables an address lies in, by its symbols and debug information.
 */
#ifndef ORRERY_DEBUG_VARIABLES_H
#define ORRERY_DEBUG_VARIABLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_VARIABLES_AT_ONE_PLACE = 8
};

struct variable {
    const char *name;
    uintptr_t start;
    size_t size;
    /* Only for a scalar, or an array of them, that the calling function itself names. */
    const char *element_name; /* or NULL */
    size_t element_size;
    unsigned encoding; /* a DW_ATE_ constant */
};

/* Several may share memory, and the compiler does not always tell which of them is alive. */
struct variables {
    size_t count;
    struct variable items[MOST_VARIABLES_AT_ONE_PLACE];
};

/* `site` is that of the call in progress. None are found where that would be a guess. */
void variables_find(uintptr_t address, uintptr_t site, struct variables *found);

#endif
