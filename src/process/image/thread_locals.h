/* Makes a guest's libraries, the loader and its new threads agree on where its thread-locals are.
 */
#ifndef ORRERY_PROCESS_IMAGE_THREAD_LOCALS_H
#define ORRERY_PROCESS_IMAGE_THREAD_LOCALS_H

#include "process/image/image.h"

/* The calling thread's block of that object, which the loader makes on first use. Or NULL. */
void *thread_locals_of(const struct dl_phdr_info *elf);

/* Gives that block a copy's first values, which may point into the copy. */
void thread_locals_reset(const struct object *copy);

/* Gives a new thread the first values that the loader gets wrong: a guest's, and those of copies.
 */
void thread_locals_start(const struct image *image);

/* Leads a guest's new objects, once relocated, to the executable's variables and to shared ones. */
void thread_locals_bind(const struct image *image);

#endif
