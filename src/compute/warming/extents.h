/* A set of addresses, as a few ranges in order. Zero is an empty set. */
#ifndef ORRERY_COMPUTE_WARMING_EXTENTS_H
#define ORRERY_COMPUTE_WARMING_EXTENTS_H

#include "process/image/object.h"

enum {
    MOST_EXTENTS = 96
};

struct extents {
    size_t count, bytes;
    struct range items[MOST_EXTENTS]; /* none is empty, or touches the next */
};

/* Both return false, and change nothing, if the result would have too many ranges. */
bool extents_add(struct extents *self, struct range added);
bool extents_cut(struct extents *self, struct range cut);

#endif
