#include "mpi/init/world.h"

#include "base/memory.h"
#include "base/message.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/datatype/datatype.h"
#include "mpi/core/request.h"
#include "process/libc_state.h"

#include <stdlib.h>

void (*world_on_fatal)(struct process *process, int status);

static struct placement *placement_in_use;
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

static void launch_command(struct job *job, const struct command *command, const uint32_t *hosts,
                           double date)
{
    size_t count = (size_t)command->count;
    struct rank *ranks = reserve_zeroed(count, sizeof *ranks);

    for (size_t i = 0; i < count; i++) {
        ranks[i].job = job;
        queue_init(&ranks[i].posted);
        queue_init(&ranks[i].unexpected);
    }
    processes_launch(&ranks->process, sizeof *ranks, count, hosts, command->argc, command->argv,
                     date);
}

struct job *world_launch(const struct command *commands, int command_count, const uint32_t *hosts,
                         double date)
{
    struct job *job = allocate_zeroed(1, sizeof *job);
    int first_process = (int)process_count();
    int size = 0;

    job->commands = duplicate(commands, (size_t)command_count, sizeof *commands);
    for (int i = 0; i < command_count; i++) {
        job->commands[i].argv = duplicate_arguments(commands[i].argc, commands[i].argv);
        job->commands[i].number = i;
        launch_command(job, &commands[i], hosts + size, date);
        size += commands[i].count;
    }
    job->group = group_of_range(first_process, size);
    job->context = context_create();
    return job;
}

const struct command *world_command_of(const struct rank *rank)
{
    const struct command *command = rank->job->commands;

    for (int ahead = group_rank(rank->job->group, rank->process.index); ahead >= command->count;
         command++)
        ahead -= command->count;
    return command;
}

uint32_t world_next_host(void)
{
    return placement_next_host(placement_in_use);
}

void world_start(struct placement *placement, int argc, char **argv)
{
    const struct command command = {
        .count = (int)placement->rank_count, .argc = argc, .argv = argv};

    placement_in_use = placement;
    coll_check_settings();
    handles_start();
    datatypes_start();
    process_on_exit = check_exit;
    world_launch(&command, 1, placement->hosts, 0);
}

const char *world_current_call(struct process *process)
{
    const struct rank *rank = (struct rank *)process;

    if (process->libc && process->libc->stuck)
        return process->libc->stuck->call;
    return rank->call ? rank->call->name : NULL;
}

void world_describe_wait(struct process *process, struct wait_report *report)
{
    const struct stuck *stuck = process->libc ? process->libc->stuck : NULL;

    *report = (struct wait_report){.call = world_current_call(process)};
    if (!stuck)
        requests_describe_wait((struct rank *)process, report);
    else if (stuck->describe)
        stuck->describe(stuck, report->detail, sizeof report->detail);
}
