/* Does for copies what the loader has done for their originals. */
#ifndef ORRERY_PROCESS_COPIES_REBINDING_H
#define ORRERY_PROCESS_COPIES_REBINDING_H

#include "process/image/image.h"

/* Notes an object of the loader's that images have, or will have, for their own. */
void rebinding_note_original(const struct object *original);

/* From now on, an object that asks for that function gets this one. */
void rebinding_replace(const char *name, uintptr_t function);

/* What a name that the loader has at that address means in the image. 0 if it has no copy yet. */
uintptr_t rebinding_meaning(const struct image *image, uintptr_t address, const char *name);

/* Binds all its calls now, through doors. `handle` has brought it, or is NULL. */
void rebind_original(const struct object *original, void *handle);

/* A shared library that may run on a worker: gives it the replacements, and doors to ours. */
void rebind_shared(const struct object *library);

/* The image must have copies of all that this one uses, and the program's comes last. */
void rebind_copy(const struct image *image, const struct object *copy);

#endif
