#include "mpi/construct/launch.h"

#include "base/memory.h"
#include "base/message.h"
#include "model/node/cores.h"
#include "model/tables.h"
#include "mpi/comm/comm.h"
#include "mpi/core/job.h"
#include "process/directory.h"
#include "process/libc_state.h"

#include <string.h>

static struct placement *placement_in_use;

void jobs_start(struct placement *placement)
{
    placement_in_use = placement;
}

static char **duplicate_arguments(int argc, char **argv)
{
    char **copy = allocate_zeroed((size_t)argc + 1, sizeof *copy);

    for (int i = 0; i < argc; i++)
        copy[i] = duplicate_text(argv[i]);
    return copy;
}

static void give_surroundings(struct process *process, const struct command *command)
{
    int error = command->folder ? directory_give(process, command->folder) : 0;

    if (error)
        die("cannot start rank %d in %s: %s", process->index, command->folder, strerror(error));
    if (command->environment)
        libc_state_of(process)->variables.environment = command->environment;
}

static void launch_command(struct job *job, const struct command *command, const uint32_t *hosts,
                           double date)
{
    size_t count = (size_t)command->count;
    struct rank *ranks = table_reserve(count, sizeof *ranks);

    for (size_t i = 0; i < count; i++) {
        rank_init(&ranks[i], job);
        ranks[i].host = hosts[i];
    }
    if (nodes_are_modelled)
        nodes_move_in(hosts, count);
    processes_launch(command->image, &ranks->process, sizeof *ranks, count, hosts, command->argc,
                     command->argv, date);
    for (size_t i = 0; i < count && (command->folder || command->environment); i++)
        give_surroundings(&ranks[i].process, command);
}

struct job *job_launch(const struct command *commands, int command_count, const uint32_t *hosts,
                       double date)
{
    struct job *job = allocate_zeroed(1, sizeof *job);
    int first_process = (int)process_count();
    int size = 0;

    job->commands = duplicate(commands, (size_t)command_count, sizeof *commands);
    for (int i = 0; i < command_count; i++) {
        job->commands[i].argv = duplicate_arguments(commands[i].argc, commands[i].argv);
        job->commands[i].number = i == 0 ? 0 : job->commands[i - 1].number + !commands[i].is_sequel;
        job->commands[i].first_rank = size;
        launch_command(job, &commands[i], hosts + size, date);
        size += commands[i].count;
    }
    job->first_process = first_process;
    job->command_count = command_count;
    job->size = size;
    job->group = group_of_range(first_process, size);
    job->context = context_create();
    return job;
}

uint32_t jobs_next_host(void)
{
    return placement_next_host(placement_in_use);
}
