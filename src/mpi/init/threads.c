#include "mpi/init/threads.h"

#include "base/memory.h"
#include "mpi/core/observers.h"
#include "process/threads/pthreads.h"

static void *make_part(struct process *process, struct thread *thread, unsigned number)
{
    struct rank_thread part = {.thread = thread, .number = number};

    return thread ? duplicate(&part, 1, sizeof part) : &((struct rank *)process)->main_thread;
}

static void use_part(struct process *process, void *part)
{
    ((struct rank *)process)->caller = part;
}

static void began(struct process *process)
{
    OBSERVE(thread_began((struct rank *)process));
}

static void ended(struct process *process)
{
    OBSERVE(thread_ended((struct rank *)process));
}

static void wakes(struct process *process, const void *others_part)
{
    OBSERVE(thread_wakes((struct rank *)process, others_part));
}

static void waited(struct process *process, const char *call, double since, bool is_work)
{
    OBSERVE(thread_waited((struct rank *)process, call, since, is_work));
}

void rank_threads_start(void)
{
    static const struct pthreads_listener listener = {make_part, use_part, began,
                                                      ended,     wakes,    waited};

    pthreads_listener = &listener;
}
