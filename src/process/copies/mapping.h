/* Lays an object out again, at another address. */
#ifndef ORRERY_PROCESS_COPIES_MAPPING_H
#define ORRERY_PROCESS_COPIES_MAPPING_H

#include "process/image/segments.h"

/*
 * The copy's data is the original's, but where `first_values` has it from before the constructors
 * ran. Its pointers still lead to the originals, and all of it is writable that ever was.
 */
struct object *mapping_copy(const struct object *original, const struct pieces *first_values);

/* What the loader makes read-only after relocation becomes so, or writable again. */
void mapping_seal(const struct object *object, bool is_sealed);

/* Copies lie close together. This leaves a hole just below one, for code that must be near it. */
void mapping_free_margin(const struct object *copy);

#endif
