/*
 * Copies reach the libraries that all processes share through doors. A process that is away goes
 * home at one, and only then makes its call. So whatever is not known to be safe on a worker, in
 * the C library or in ours, finds all as it would be without workers.
 */
#ifndef ORRERY_PROCESS_COPIES_DOORS_H
#define ORRERY_PROCESS_COPIES_DOORS_H

#include "process/image/object.h"

/* On a worker. Returns on the simulation's thread, with the process resident. */
extern void (*doors_go_home)(void);

/* Where a call returns to, while a door follows it. Zero otherwise. */
struct door_return {
    uintptr_t address, kept_register;
};

/*
 * Some doors see their calls return, so that the process can go away again. The first gives a free
 * record, or NULL to let the call be. The second gets the call's site, and may return on a worker.
 */
extern struct door_return *(*doors_follow)(void);
extern void (*doors_on_return)(uintptr_t site);

/* What a door does before the call. It keeps errno. */
void doors_pass(void);

/* What to call instead of that function of a shared library. Any other address stays as it is. */
uintptr_t door_for(uintptr_t address, const char *name);

/* The same, for a function of ours that takes the place of one. */
uintptr_t door_to_own(uintptr_t function);

/* Unless it is declined, the call returns 0, or this number if its type is double. */
struct door_answer {
    int is_declined;
    double number;
};

/*
 * Before any copy is made: on a worker, a function that returns such an answer is tried before the
 * target. Both take at most two arguments, neither of floating point.
 */
void door_add_shortcut(uintptr_t target, uintptr_t on_worker);

/* The function behind a door. Any other address stays as it is. */
uintptr_t door_target(uintptr_t address);

#endif
