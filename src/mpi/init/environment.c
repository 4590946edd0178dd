#include "mpi/init/environment.h"

#include "base/map.h"
#include "base/memory.h"
#include "model/machine.h"
#include "mpi/calls.h"
#include "mpi/group/group.h"
#include "mpi/init/world.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The owner of each block from MPI_Alloc_mem, by address, so that a bad one is never freed. */
static struct map allocations;

int mpi_get_version(struct rank *self, int *version, int *subversion)
{
    (void)self;
    *version = MPI_VERSION;
    *subversion = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int mpi_get_library_version(struct rank *self, char *version, int *resultlen)
{
    (void)self;
    *resultlen =
        snprintf(version, MPI_MAX_LIBRARY_VERSION_STRING, "Orrery %s, simulating MPI %d.%d",
                 PACKAGE_VERSION, MPI_VERSION, MPI_SUBVERSION);
    return MPI_SUCCESS;
}

int mpi_get_processor_name(struct rank *self, char *name, int *resultlen)
{
    platform_host_name(machine, self->process.cpu->host, name, MPI_MAX_PROCESSOR_NAME);
    *resultlen = (int)strlen(name);
    return MPI_SUCCESS;
}

/* A platform describes nothing inside a host. */
int mpi_get_hw_resource_info(struct rank *self, MPI_Info *hw_info)
{
    struct info *info = info_create();

    (void)self;
    info_set(info, "hwloc://Machine", "true");
    *hw_info = info_publish(info);
    return MPI_SUCCESS;
}

/* The standard gives this call no effect: it is there for profilers to intercept. */
int mpi_pcontrol(struct rank *self, int level)
{
    (void)self;
    (void)level;
    return MPI_SUCCESS;
}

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

struct info *environment_describe(struct rank *self, int argc, char **argv)
{
    struct info *info = info_create();
    char host[MPI_MAX_PROCESSOR_NAME];
    char *directory = getcwd(NULL, 0);
    struct utsname system;

    if (argc > 0) {
        set_words(info, "command", 1, argv);
        set_words(info, "argv", argc - 1, argv + 1);
    }
    info_set_number(info, "maxprocs", self->job->group->size);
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
        argc = world_command_of(self)->argc;
        argv = world_command_of(self)->argv;
    }
    *info = info_publish(environment_describe(self, argc, argv));
    return MPI_SUCCESS;
}

size_t environment_alignment(const struct info *hints)
{
    const char *hint = info_get(hints, "mpi_minimum_memory_alignment");
    size_t asked = hint ? strtoul(hint, NULL, 10) : 0;
    bool is_power_of_two = (asked & (asked - 1)) == 0;

    return is_power_of_two && asked > alignof(max_align_t) ? asked : alignof(max_align_t);
}

int environment_allocate(struct rank *self, size_t size, size_t alignment, void **memory)
{
    if (posix_memalign(memory, alignment, size > 0 ? size : 1) != 0)
        return FAIL(self, MPI_ERR_NO_MEM, "there is no memory for %zu bytes", size);
    return MPI_SUCCESS;
}

int mpi_alloc_mem(struct rank *self, MPI_Aint size, struct info *info, void *baseptr)
{
    void *memory = NULL;
    int error = check_natural(self, "size", size);

    if (!error)
        error = environment_allocate(self, (size_t)size, environment_alignment(info), &memory);
    if (error)
        return error;
    *map_slot(&allocations, &memory, sizeof memory) = self;
    memcpy(baseptr, &memory, sizeof memory);
    return MPI_SUCCESS;
}

int mpi_free_mem(struct rank *self, void *base)
{
    if (base && !map_remove(&allocations, &base, sizeof base))
        return FAIL(self, MPI_ERR_BASE, "base is %p, which MPI_Alloc_mem did not give, or is freed",
                    base);
    free(base);
    return MPI_SUCCESS;
}
