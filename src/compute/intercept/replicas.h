/* Patches, in the copies of a program, the functions that were found in its originals. */
#ifndef ORRERY_COMPUTE_INTERCEPT_REPLICAS_H
#define ORRERY_COMPUTE_INTERCEPT_REPLICAS_H

#include "compute/intercept/calls.h"
#include "process/image/image.h"

void replicas_note(const struct patched_function *original, struct range code);

/* Those that the image has gained since the last call. No worker may be running it. */
void replicas_patch(const struct image *image);

#endif
