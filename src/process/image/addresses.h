/* Whose code or data lies at an address, in any image. Handlers may ask too. */
#ifndef ORRERY_PROCESS_IMAGE_ADDRESSES_H
#define ORRERY_PROCESS_IMAGE_ADDRESSES_H

#include "process/image/image.h"

/* NULL for an address in no object of an image, as in a shared library that dlopen() added. */
const struct object *object_at(const void *address);

/* The same within one image. Workers may ask. */
const struct object *image_object_at(const struct image *image, const void *address);

/* The image's object, and its address, for one that the loader knows. NULL, and that address. */
const struct object *image_own_object(const struct image *image, const void *original);
void *image_own_address(const struct image *image, const void *original);

/* What an address in any copy is to the loader. Any other stays as it is. */
const void *address_in_original(const void *address);

/* The same, quickly, for the place of a call. */
COLD uintptr_t lane_find_site(struct image_lane *lane, uintptr_t site);

static inline uintptr_t lane_original_site(struct image_lane *lane, uintptr_t site)
{
    return range_holds(lane->busy_code, site) ? site - lane->busy_shift
                                              : lane_find_site(lane, site);
}

/* In a private object, or in a sanitizer, which passes the program's calls on as its own. */
bool objects_acts_for_rank(const void *code);

/* In a library that replaces malloc(), as sanitizers do. */
bool objects_is_in_allocator(const void *address);

bool objects_keep_private(const void *address);
bool objects_is_ours(const void *address);

#endif
