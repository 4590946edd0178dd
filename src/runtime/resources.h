/* What all ranks draw on in the one real process: its heap and its descriptors. */
#ifndef ORRERY_RUNTIME_RESOURCES_H
#define ORRERY_RUNTIME_RESOURCES_H

#include "process/image/image.h"

/* Makes them fit for this many ranks of the image, or says why they are not. */
void resources_prepare(const struct image *image, size_t rank_count);

#endif
