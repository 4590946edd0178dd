/* Which addresses are folded. fold.h has the questions that others may ask about them. */
#ifndef ORRERY_COMPUTE_FOLDING_RANGES_H
#define ORRERY_COMPUTE_FOLDING_RANGES_H

#include <stddef.h>

/* The range must not overlap another. */
void fold_ranges_add(const void *start, size_t bytes);

/* Removes the ranges that lie within this one. */
void fold_ranges_remove(const void *start, size_t bytes);

#endif
