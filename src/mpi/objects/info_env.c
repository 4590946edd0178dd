/* MPI_INFO_ENV, and the checks of handles that may be it. */
#include "model/machine.h"
#include "mpi/calls/info.h"
#include "mpi/core/job.h"
#include "mpi/objects/info.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Joins the words with spaces, and cuts what a value cannot hold. */
static void set_words(struct info *info, const char *key, int count, char **words)
{
    char value[MPI_MAX_INFO_VAL] = "";
    size_t length = 0;

    for (int i = 0; i < count && words[i] && length < sizeof value; i++)
        length +=
            (size_t)snprintf(value + length, sizeof value - length, "%s%s", i ? " " : "", words[i]);
    if (length > 0)
        info_set(info, key, value);
}

static struct info *describe(struct rank *self, int argc, char **argv)
{
    struct info *info = info_create();
    char host[MPI_MAX_PROCESSOR_NAME];
    char *directory = getcwd(NULL, 0);
    struct utsname system;

    if (argc > 0) {
        set_words(info, "command", 1, argv);
        set_words(info, "argv", argc - 1, argv + 1);
    }
    info_set_number(info, "maxprocs", self->job->size);
    platform_host_name(machine, self->process.cpu->host, host, sizeof host);
    info_set(info, "host", host);
    if (uname(&system) == 0)
        info_set(info, "arch", system.machine);
    set_words(info, "wdir", 1, &directory);
    info_set(info, "mpi_memory_alloc_kinds", "mpi,system");
    free(directory);
    return info;
}

int mpi_info_create_env(struct rank *self, int argc, char **argv, MPI_Info *info)
{
    if (argc == 0 || !argv) {
        argc = job_command_of(self)->argc;
        argv = job_command_of(self)->argv;
    }
    *info = info_publish(describe(self, argc, argv));
    return MPI_SUCCESS;
}

static struct info *info_env(struct rank *self)
{
    struct info **kept = rank_part(self, PART_INFO, sizeof *kept);

    if (!*kept) {
        *kept = describe(self, job_command_of(self)->argc, job_command_of(self)->argv);
        info_publish_as(*kept, MPI_INFO_ENV);
    }
    return *kept;
}

int check_info(struct rank *self, const char *name, MPI_Info handle, struct info **info)
{
    *info = handle == MPI_INFO_ENV ? info_env(self) : handle_object(handle, HANDLE_INFO);
    return *info ? MPI_SUCCESS : FAIL_HANDLE(self, MPI_ERR_INFO, name, handle, "info object");
}

int check_hints(struct rank *self, const char *name, MPI_Info handle, struct info **info)
{
    *info = NULL;
    return handle == MPI_INFO_NULL ? MPI_SUCCESS : check_info(self, name, handle, info);
}
