/* How processes begin and end: for the layers that supply the program and stand in for libc. */
#ifndef ORRERY_PROCESS_LIFE_H
#define ORRERY_PROCESS_LIFE_H

#include "process/process.h"

#include <sys/types.h>

/* False in the kernel threads of libraries that ranks share, and in a child made by fork(). */
extern _Thread_local bool on_simulation_thread INITIAL_EXEC;

/* The real process, and whether this is a copy of it that a rank has made with fork(). */
extern pid_t job_pid;
extern bool in_forked_child;

/* Set once two of them have a window of shared memory. */
extern bool processes_share_memory;

/* What each process runs, with its own copy of the arguments. It ends with process_end(). */
extern void (*process_program)(struct process *self, int argc, char **argv);

struct process_outcome {
    size_t ended_count;
    double last_end;
    const struct process *first_to_fail; /* NULL while every status is zero */
    int status;
};

extern struct process_outcome processes_outcome;

/* Set once the job can only fail. A process that computes on and on is then stopped. */
extern bool processes_are_failing;

/* Call it on the simulation's thread, before any constructor of the program has run. */
void processes_boot(void);

/* Gives the first program up to that many lanes, before the launch. See copies/copies.h. */
void processes_copy_program(size_t wanted_lanes);

/* The process on whose own stack the caller runs, or NULL. */
static inline struct process *process_running(void)
{
    struct process *self = process_current;

    return on_simulation_thread && self && &self->thread == thread_running ? self : NULL;
}

/* False in a handler that has a stack of its own, where no process can be suspended. */
static inline bool process_is_on_own_stack(const struct process *self)
{
    const struct stack *stack = &self->thread.context.stack;

    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack->bottom < stack->size;
}

/* Advances the clock and never suspends: for callbacks. */
void process_delay(struct process *self, double seconds);

/* Catches up, notes the status and calls process_on_exit(). Release what it holds after this. */
void process_announce_exit(struct process *self, int status);

_Noreturn void process_end(struct process *self);

#endif
