#include "mpi/core/fatal.h"

#include "base/message.h"
#include "compute/burst.h"
#include "process/life.h"

void (*job_on_fatal)(struct process *process, int status);

void job_end_fatally(struct rank *self, int status, const char *line)
{
    struct process *process = &self->process;

    /* A reduction's callback may run on another stack than the rank's, and cannot suspend there. */
    if (thread_running == &process->thread) {
        if (process->in_program)
            burst_end(process);
        processes_are_failing = true;
        thread_catch_up(&process->thread);
    }
    complain("rank %d: %s", process->index, line);
    job_on_fatal(process, status);
    stop(status);
}
