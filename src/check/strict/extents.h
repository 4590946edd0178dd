/* Whether a buffer fits the variable or the block that it starts in, where that can be known. */
#ifndef ORRERY_CHECK_STRICT_EXTENTS_H
#define ORRERY_CHECK_STRICT_EXTENTS_H

#include "mpi/datatype/buffer.h"

/* Inside the rank's call. */
void extent_check(struct rank *self, const struct buffer *buffer);

#endif
