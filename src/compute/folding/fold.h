/* Folded memory: allocations whose contents do not matter, and which share their pages. */
#ifndef ORRERY_COMPUTE_FOLDING_FOLD_H
#define ORRERY_COMPUTE_FOLDING_FOLD_H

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

/* Says what folding has done to the prediction, if anything was measured. */
void fold_report(bool has_measured);

/* The rest is for the functions that allocate. They return NULL when there is no room. */
void *fold_allocate(size_t bytes);

/* Only the whole pages of the `count` increasing [start, stop) pairs are folded. */
void *fold_allocate_partly(size_t bytes, const size_t *offsets, size_t count);

/* Memory that is not folded onto itself, but is the same for all who ask for it at this place. */
void *fold_allocate_for_place(size_t bytes, const char *file, int line);

/* The size of a block from these three, or 0 for any other address. */
size_t fold_size_of(const void *block);

/* False, and nothing is done, if the block is not from these three. */
bool fold_release(void *block);

#endif
