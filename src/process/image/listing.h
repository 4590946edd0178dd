/* dl_iterate_phdr() lists only its caller's namespace, where an unwinder needs every program. */
#ifndef ORRERY_PROCESS_IMAGE_LISTING_H
#define ORRERY_PROCESS_IMAGE_LISTING_H

#include "process/image/guest.h"
#include "process/image/object.h"

/* As dl_iterate_phdr(), for the whole job. The objects of the image in use come first. */
int listing_of_job(object_visitor *visit, void *context);

/* Has the libraries that programs share call that instead. Nothing to do with one image. */
void listing_widen(void);

/* Describes the object at that address, among those that `list` gives. False if there is none. */
bool listing_find(int (*list)(object_visitor *visit, void *context), uintptr_t address,
                  struct object *found);

#endif
