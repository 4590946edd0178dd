#include "mpi/world.h"

#include "base/memory.h"
#include "base/message.h"
#include "mpi/coll/internal.h"
#include "mpi/datatype/datatype.h"
#include "mpi/request.h"

#include <stdlib.h>

void (*world_on_fatal)(struct process *process, int status);

static bool finalize_was_skipped;

/* The other ranks run on, so that their output appears, or the deadlock that follows. */
static void check_exit(struct process *process, int status)
{
    const struct rank *rank = (struct rank *)process;

    if (status != 0 || rank->phase != AFTER_INIT || finalize_was_skipped)
        return;
    complain("rank %d ended without calling MPI_Finalize", process->index);
    finalize_was_skipped = true;
}

int world_exit_status(void)
{
    return finalize_was_skipped ? EXIT_FAILURE : EXIT_SUCCESS;
}

static char **duplicate_arguments(int argc, char **argv)
{
    char **copy = allocate_zeroed((size_t)argc + 1, sizeof *copy);

    for (int i = 0; i < argc; i++)
        copy[i] = duplicate_text(argv[i]);
    return copy;
}

struct job *world_launch(size_t count, const uint32_t *hosts, int argc, char **argv, double date)
{
    struct rank *ranks = reserve_zeroed(count, sizeof *ranks);
    struct job *job = allocate(1, sizeof *job);

    *job = (struct job){.group = group_of_range((int)process_count(), (int)count),
                        .context = context_create(),
                        .argc = argc,
                        .argv = duplicate_arguments(argc, argv)};
    for (size_t i = 0; i < count; i++) {
        ranks[i].job = job;
        queue_init(&ranks[i].posted);
        queue_init(&ranks[i].unexpected);
    }
    processes_launch(&ranks->process, sizeof *ranks, count, hosts, argc, argv, date);
    return job;
}

void world_start(size_t count, const uint32_t *hosts, int argc, char **argv)
{
    coll_check_settings();
    handles_start();
    datatypes_start();
    process_on_exit = check_exit;
    world_launch(count, hosts, argc, argv, 0);
}

const char *world_current_call(struct process *process)
{
    const struct rank *rank = (struct rank *)process;

    return rank->call ? rank->call->name : NULL;
}

void world_describe_wait(struct process *process, struct wait_report *report)
{
    *report = (struct wait_report){.call = world_current_call(process)};
    requests_describe_wait((struct rank *)process, report);
}
