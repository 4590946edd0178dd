/* Operands that leap about an array, and so take a line for each turn of their loop. */
#ifndef ORRERY_COMPUTE_TRAFFIC_SCATTER_H
#define ORRERY_COMPUTE_TRAFFIC_SCATTER_H

#include "compute/traffic/operands.h"

/* The registers that each turn changes by the same amount. */
struct loop_counters {
    uintptr_t values[NGREG];
    intptr_t steps[NGREG]; /* 0 for the others */
};

/*
 * As operands_near(), and describes those that leap about more than the cache. It sets the counters
 * if there is any such operand.
 */
struct operands scatter_find(const ucontext_t *context, double cache_bytes,
                             struct loop_counters *counters);

/* How often the loop has gone round, if the code is in it again. 0 if no counter tells. */
double scatter_count_turns(const struct loop_counters *counters, const ucontext_t *context,
                           double seconds);

#endif
