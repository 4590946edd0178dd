/* Which functions of the shared libraries a process may call while it is away. */
#ifndef ORRERY_PROCESS_COPIES_PASSAGE_H
#define ORRERY_PROCESS_COPIES_PASSAGE_H

#include "process/image/object.h"

enum passage {
    PASSAGE_FREE,           /* it depends on nothing that is swapped, and is thread-safe */
    PASSAGE_PAST_STAND_IN,  /* the C library's is so, for a process with one thread */
    PASSAGE_TO_MPI,         /* it needs the simulation, but none of the C library's variables */
    PASSAGE_THERE_AND_BACK, /* it returns once, and does not ask who its caller is */
    PASSAGE_AT_HOME
};

enum passage passage_of(const struct object *owner, const char *name);

#endif
