/* From addresses in the code to the source. */
#ifndef ORRERY_DEBUG_SOURCE_H
#define ORRERY_DEBUG_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The texts last for the whole run. */
struct source_place {
    const char *function; /* the innermost, inlined or not, and demangled; NULL if unknown */
    const char *file;     /* without debug information, the object; NULL outside any */
    int line;             /* 0 without debug information */
    uintptr_t offset;     /* in the object */
};

struct source_place source_locate(uintptr_t address);

/*
 * The place in each function that was inlined there, innermost first, and last in the one that
 * holds them all. Their names are symbols, not demangled. Returns how many: at least one.
 */
size_t source_locate_inlined(uintptr_t address, struct source_place *places, size_t most);

/* "solve at heat.c:12", or "solve in ./heat" without debug information. Valid until the next call.
 */
const char *source_describe(uintptr_t address);

#endif
