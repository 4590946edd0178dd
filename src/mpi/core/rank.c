#include "mpi/core/rank.h"

#include "base/memory.h"
#include "process/libc_state.h"

void rank_init(struct rank *rank, struct job *job)
{
    rank->job = job;
    rank->caller = &rank->main_thread;
    rank->main_thread.thread = &rank->process.thread;
    queue_init(&rank->posted);
    queue_init(&rank->unexpected);
}

const char *rank_current_call(const struct process *process)
{
    const struct call *call = ((const struct rank *)process)->caller->call;

    if (process->libc && process->libc->stuck)
        return process->libc->stuck->call;
    return call ? call->name : NULL;
}

void *rank_part(struct rank *self, enum rank_part part, size_t size)
{
    if (!self->parts)
        self->parts = allocate_zeroed(RANK_PARTS, sizeof *self->parts);
    if (!self->parts[part])
        self->parts[part] = allocate_zeroed(1, size);
    return self->parts[part];
}
