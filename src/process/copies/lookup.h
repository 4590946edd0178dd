/* What the loader would find, for objects that it knows nothing of or has not bound yet. */
#ifndef ORRERY_PROCESS_COPIES_LOOKUP_H
#define ORRERY_PROCESS_COPIES_LOOKUP_H

#include "process/image/object.h"

/* Describes the loader's object at that address. False if there is none. */
bool lookup_object(uintptr_t address, struct object *found);

/* The definition of a symbol that the object uses. `handle` has brought the object, or is NULL. */
void *lookup_import(const struct object *user, const ElfW(Sym) * symbol, void *handle);

/* A handle of that object, which needs no closing. */
void *lookup_handle(const struct object *object);

/* That of the first object after the one at `address` that defines the name. Or NULL. */
void *lookup_next_handle(uintptr_t address, const char *name);

#endif
