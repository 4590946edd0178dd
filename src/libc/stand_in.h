/*
 * Each file of this folder defines functions of the C library, so that each rank seems to have
 * that library to itself. Include this header first.
 */
#ifndef ORRERY_LIBC_STAND_IN_H
#define ORRERY_LIBC_STAND_IN_H

/* These would rename the functions that we define, or give them inline bodies. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include <features.h>
#undef __USE_EXTERN_INLINES

#include "compute/burst.h"
#include "process/image/real.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/threads/pthreads.h"

#include <errno.h>

/* False in a thread of a library that ranks share, in a child of fork(), and before ranks start. */
static inline bool is_thread_of_rank(void)
{
    return on_simulation_thread && process_resident();
}

/* Whether a rank's program is the caller, and not a callback or our own code. */
static inline bool is_program_of_rank(void)
{
    const struct process *self = process_running();

    return self && self->in_program;
}

static inline int fail_with(int error)
{
    errno = error;
    return -1;
}

/* Before anything that the world outside can see: lets ranks that are earlier in time go first. */
static inline void take_turn(void)
{
    struct process *self = burst_interrupt();

    if (self)
        thread_catch_up(&self->thread);
    burst_resume(self);
}

/* Defines a function that takes its turn and is otherwise the real one. */
#define IN_TURN(type, name, parameters, arguments)                                                 \
    EXPORTED type name parameters                                                                  \
    {                                                                                              \
        take_turn();                                                                               \
        return REAL(name) arguments; /* NOLINT(bugprone-macro-parentheses) */                      \
    }

/* Defines a function like printf(). At level 0 the checking functions are the plain ones. */
#define PRINTER(name, parameters, printer, target, level)                                          \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int length = printer(target, level, format, arguments);                                    \
        va_end(arguments);                                                                         \
        return length;                                                                             \
    }

#endif
