/* What a rank can learn about the implementation and the machine. */
#include "mpi/calls/environment.h"
#include "model/machine.h"
#include "mpi/objects/info.h"

#include <stdio.h>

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
