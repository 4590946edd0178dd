/* Folded memory: allocations whose contents do not matter, and which share their pages. */
#ifndef ORRERY_COMPUTE_FOLD_H
#define ORRERY_COMPUTE_FOLD_H

#include <stdbool.h>
#include <stddef.h>

/* False until something is folded. */
extern bool folds_exist;

/* memmove(), except for the bytes that are folded in the source or in the destination. */
void fold_copy(void *to, const void *from, size_t bytes);

/* Whether every one of these bytes is folded. */
bool fold_covers(const void *start, size_t bytes);

/* Folded memory for a temporary. It needs no release. */
void *fold_scratch(size_t bytes);

#endif
