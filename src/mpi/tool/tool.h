/* The tool interface, MPI_T. It shows the job's settings, and has no other kind of variable. */
#ifndef ORRERY_MPI_TOOL_TOOL_H
#define ORRERY_MPI_TOOL_TOOL_H

#include "mpi/core/check.h"

int check_tool_initialized(struct rank *self);

/* Returns a string by the convention of MPI_T. `buffer` and `length` may be NULL. */
void tool_give_text(const char *text, char *buffer, int *length);

/* `result` may be NULL. */
static inline void tool_give_int(int value, int *result)
{
    if (result)
        *result = value;
}

#endif
