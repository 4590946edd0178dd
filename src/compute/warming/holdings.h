/*
 * The memory that a rank holds: its heap blocks, its stack and the program's globals. It is known
 * by the page, and only while it is little. A wrong page makes a fetch less useful, and no more.
 */
#ifndef ORRERY_COMPUTE_WARMING_HOLDINGS_H
#define ORRERY_COMPUTE_WARMING_HOLDINGS_H

#include "process/process.h"

extern bool holdings_are_kept;

/* While they are, for the heap's functions on any thread. The block may be NULL. */
void holdings_add(void *block, size_t size);
void holdings_remove(void *block);

/* False if they are known to be more. */
bool holdings_may_fit(const struct process *self, double bytes);

/* From the lines that the rank has used in a turn of its loop, if most are in large blocks. */
void holdings_learn(const struct process *self, const uintptr_t *lines, size_t count);

/* Between its bursts. If they are more, they are from now on only what such a rank has used. */
void holdings_narrow(const struct process *self, double most_bytes);

/* In bytes a second, of late. */
double holdings_fetch_rate(void);

/* As of its latest fetch. */
size_t holdings_bytes(const struct process *self);

/* On the rank's own stack. Brings them into this core's caches, unless they are more. */
bool holdings_fetch(struct process *self, double most_bytes);

#endif
