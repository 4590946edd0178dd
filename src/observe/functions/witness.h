/*
 * One rank is followed closely, to tell how often each of its calls is made. Two MPI calls with the
 * same stack may be in one call of a function, or in two. They are in two if its caller has run in
 * between, which shows in the registers that a function must keep for its caller.
 */
#ifndef ORRERY_OBSERVE_FUNCTIONS_WITNESS_H
#define ORRERY_OBSERVE_FUNCTIONS_WITNESS_H

#include "observe/analysis/places.h"

/* The witness's visits to a region, in which the same outer calls went on. */
struct stretch {
    const struct call_chain *after, *before;
    size_t lasting_calls;
    uint64_t visits;
    double seconds;
};

extern struct roster stretches;

extern int witness; /* its rank, or -1 */

void witness_start(void);

/* Its main thread is making that call, and has ended one. Both at its clock. */
void witness_begin_call(const struct call_chain *chain, const char *name, double date);
void witness_end_call(double date);

/* The outer calls that two stacks share. The MPI call is never one. `after` may be NULL. */
size_t common_calls(const struct call_chain *after, const struct call_chain *before);

#endif
