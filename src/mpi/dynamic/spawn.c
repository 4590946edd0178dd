#include "mpi/dynamic/spawn.h"

#include "base/file_id.h"
#include "base/memory.h"
#include "base/system/search.h"
#include "base/text.h"
#include "model/machine.h"
#include "mpi/calls/dynamic.h"
#include "mpi/construct/bridge.h"
#include "mpi/construct/create.h"
#include "mpi/construct/intercomm.h"
#include "mpi/construct/launch.h"
#include "mpi/core/job.h"
#include "mpi/objects/info.h"
#include "process/libc_state.h"
#include "process/programs/programs.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_SPAWNED = 1 << 24
};

/* The arguments that matter only at the root. */
struct order {
    int count;
    char **programs;
    char ***arguments; /* may be NULL, as may each list */
    const int *sizes;
    const MPI_Info *hints;
};

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, X_OK) == 0;
}

/* A path to free, or NULL. */
static char *find_program(const char *name, const struct info *hints)
{
    char *path = *name == '/' ? NULL : search_folders(info_get(hints, "wdir"), name, is_program);

    if (!path && is_program(name))
        path = duplicate_text(name);
    if (!path)
        path = search_folders(info_get(hints, "path"), name, is_program);
    if (!path && !strchr(name, '/'))
        path = search_folders(getenv("PATH"), name, is_program);
    return path;
}

/* The command holds a list of its own, whose first word is the path. A script may change both. */
static char *load_program(struct command *command, const char *path)
{
    char *name = command->argv[0];
    char *here = getcwd(NULL, 0);
    char *absolute =
        *path == '/' || !here ? duplicate_text(path) : format_text("%s/%s", here, path);
    struct program program;

    command->argv[0] = absolute;
    char *reason = program_prepare(
        command->argv, command->folder,
        command->environment ? command->environment : libc_job_environment(), &program);
    if (!reason) {
        free(command->argv);
        command->argv = duplicate(program.argv, (size_t)program.argc, sizeof *program.argv);
        command->argc = program.argc;
        command->image = program.image;
        command->environment = program.environment;
        command->folder = program.folder;
        command->streams = program.streams;
    }
    if (command->argv[0] == absolute || strcmp(command->argv[0], absolute) == 0)
        command->argv[0] = name;
    free(absolute);
    free(here);
    return reason;
}

/* Children start where they are told to, or else where the root is. */
static int choose_program(struct rank *self, const struct info *hints, struct command *command)
{
    const char *name = command->argv[0];
    const char *folder = info_get(hints, "wdir");

    if (folder && !is_folder(folder))
        return FAIL(self, MPI_ERR_SPAWN, "wdir is '%s', which is no folder", folder);
    command->folder = folder ? folder : ".";
    command->image = self->process.image;
    command->environment = job_command_of(self)->environment;

    char *path = find_program(name, hints);
    if (!path)
        return FAIL(self, MPI_ERR_SPAWN, "command is '%s', but no such program is to be found",
                    name);

    char *reason =
        paths_are_one_file(path, image_file(command->image)) ? NULL : load_program(command, path);
    int error = MPI_SUCCESS;
    if (reason)
        error =
            FAIL(self, MPI_ERR_SPAWN, "command is '%s', which cannot be loaded: %s", name, reason);
    free(reason);
    free(path);
    return error;
}

/* `names` is a list with commas, which the ranks take in turn. */
static int place_on_named(struct rank *self, const char *names, uint32_t *hosts, int count)
{
    char *copy = duplicate_text(names);
    char *rest = copy;
    int named = 0;
    int error = MPI_SUCCESS;

    while (rest && named < count && !error) {
        const char *name = text_trim(strsep(&rest, ","));
        if (!platform_find_host(machine, name, &hosts[named++]))
            error = FAIL(self, MPI_ERR_SPAWN, "host is '%s', which the platform lacks", name);
    }
    for (int i = named; i < count && !error; i++)
        hosts[i] = hosts[i - named];
    free(copy);
    return error;
}

/* Its argv is to be freed, but not the texts. */
static struct command command_at(const struct order *order, int position)
{
    char **arguments = order->arguments ? order->arguments[position] : NULL;
    struct command command = {.count = order->sizes[position], .argc = 1};

    while (arguments && arguments[command.argc - 1])
        command.argc++;
    command.argv = allocate_zeroed((size_t)command.argc + 1, sizeof *command.argv);
    command.argv[0] = order->programs[position];
    for (int i = 1; i < command.argc; i++)
        command.argv[i] = arguments[i - 1];
    return command;
}

static int prepare(struct rank *self, const struct order *order, int position,
                   struct command *command, uint32_t *hosts)
{
    struct info *hints = NULL;
    int error = check_hints(self, "info", order->hints[position], &hints);

    *command = command_at(order, position);
    if (!error)
        error = check_pointer(self, "command", order->programs[position]);
    if (!error)
        error = choose_program(self, hints, command);
    if (error)
        return error;
    if (info_get(hints, "host"))
        return place_on_named(self, info_get(hints, "host"), hosts, command->count);
    for (int i = 0; i < command->count; i++)
        hosts[i] = jobs_next_host();
    return MPI_SUCCESS;
}

static int count_children(struct rank *self, const struct order *order, int *total)
{
    int error = check_array(self, "array_of_commands", order->programs, order->count);
    int sum = 0;

    if (!error)
        error = check_array(self, "array_of_maxprocs", order->sizes, order->count);
    if (!error)
        error = check_array(self, "array_of_info", order->hints, order->count);
    if (error)
        return error;
    if (order->count <= 0)
        return FAIL(self, MPI_ERR_ARG, "count is %d, which is not positive", order->count);
    for (int i = 0; i < order->count; i++) {
        if (order->sizes[i] <= 0)
            return FAIL(self, MPI_ERR_ARG, "maxprocs is %d, which is not positive",
                        order->sizes[i]);
        if (order->sizes[i] > MOST_SPAWNED - sum)
            return FAIL(self, MPI_ERR_SPAWN, "maxprocs is %d, but a job has %d ranks at most",
                        order->sizes[i], MOST_SPAWNED);
        sum += order->sizes[i];
    }
    *total = sum;
    return MPI_SUCCESS;
}

/* Returns once the children have been through MPI_Init. */
static int start_children(struct rank *self, const struct order *order, const struct comm *comm,
                          int total, struct group **children)
{
    uint32_t *hosts = allocate((size_t)total, sizeof *hosts);
    struct command *commands = allocate_zeroed((size_t)order->count, sizeof *commands);
    int error = MPI_SUCCESS;

    /* Hosts and process numbers go to those who ask first in simulated time. */
    thread_catch_up(&self->process.thread);
    for (int i = 0, placed = 0; i < order->count && !error; placed += order->sizes[i++])
        error = prepare(self, order, i, &commands[i], hosts + placed);
    if (!error) {
        struct job *job = job_launch(commands, order->count, hosts, self->process.thread.clock);
        const struct bridge bridge = bridge_to(self, group_process(job->group, 0), TAG_SPAWN);

        job->spawner = self;
        *children = bridge_swap_groups(self, &bridge, comm->group);
    }
    for (int i = 0; i < order->count; i++)
        free(commands[i].argv);
    free(commands);
    free(hosts);
    return error;
}

static int spawn(struct rank *self, const struct order *order, int root, struct comm *comm,
                 MPI_Comm *intercomm, int *errcodes)
{
    struct group *children = NULL;
    struct comm *created = NULL;
    int total = 0;
    int error = check_rank(self, MPI_ERR_ROOT, "root", root, comm->size);

    if (error)
        return error;
    if (comm->rank == root) {
        error = count_children(self, order, &total);
        if (!error)
            error = start_children(self, order, comm, total, &children);
    }
    error = intercomm_form(self, comm, root, children, error, &created);
    *intercomm = comm_publish(created);
    if (created)
        total = created->peer_count;
    for (int i = 0; errcodes && i < total; i++)
        errcodes[i] = error ? MPI_ERR_SPAWN : MPI_SUCCESS;
    return error;
}

int mpi_comm_spawn(struct rank *self, const char *command, char **argv, int maxprocs, MPI_Info info,
                   int root, struct comm *comm, MPI_Comm *intercomm, int *array_of_errcodes)
{
    char *program = (char *)command;
    const struct order order = {1, &program, &argv, &maxprocs, &info};

    return spawn(self, &order, root, comm, intercomm, array_of_errcodes);
}

int mpi_comm_spawn_multiple(struct rank *self, int count, char **array_of_commands,
                            char ***array_of_argv, const int *array_of_maxprocs,
                            const MPI_Info *array_of_info, int root, struct comm *comm,
                            MPI_Comm *intercomm, int *array_of_errcodes)
{
    const struct order order = {count, array_of_commands, array_of_argv, array_of_maxprocs,
                                array_of_info};

    return spawn(self, &order, root, comm, intercomm, array_of_errcodes);
}

int spawn_greet_parents(struct rank *self)
{
    /* It is held for good, so that MPI_Comm_get_parent can see that it was freed. */
    struct comm **parent = rank_part(self, PART_SPAWN, sizeof *parent);
    struct group *parents = NULL;

    if (self->world->rank == 0) {
        const struct bridge bridge = bridge_to(self, self->job->spawner->process.index, TAG_SPAWN);
        parents = bridge_swap_groups(self, &bridge, self->world->group);
    }

    int error = intercomm_form(self, self->world, 0, parents, MPI_SUCCESS, parent);
    if (!error) {
        (*parent)->name = duplicate_text("MPI_COMM_PARENT");
        comm_publish(comm_hold(*parent));
    }
    return error;
}

int mpi_comm_get_parent(struct rank *self, MPI_Comm *parent)
{
    struct comm **kept = rank_part_if_used(self, PART_SPAWN);

    *parent = kept ? (*kept)->scope.handle : MPI_COMM_NULL;
    return MPI_SUCCESS;
}
