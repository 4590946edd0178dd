/* The attributes of communicators. */
#include "mpi/comm/caching.h"
#include "model/machine.h"
#include "mpi/calls/communicator.h"
#include "mpi/comm/comm.h"
#include "mpi/core/job.h"
#include "mpi/objects/errhandler.h"

#include <limits.h>
#include <string.h>

/* One process for each core of the platform, or the first job if that is larger. */
static const int *universe_size(void)
{
    static int size;
    long cores = 0;

    if (size > 0)
        return &size;
    for (uint32_t host = 0; host < platform_host_count(machine); host++)
        cores += platform_host(machine, host)->cores;
    size = rank_at(0)->job->group->size;
    if (cores > size)
        size = cores < INT_MAX ? (int)cores : INT_MAX;
    return &size;
}

int announced_largest_tag = LARGEST_TAG;

/* NULL if the keyval is not a predefined one. */
static const int *predefined_value(struct rank *self, int keyval)
{
    static const int no_rank = MPI_PROC_NULL;
    static const int every_rank = MPI_ANY_SOURCE;
    static const int yes = true;

    switch (keyval) {
    case MPI_TAG_UB:
        return &announced_largest_tag;
    case MPI_HOST:
        return &no_rank;
    case MPI_IO:
        return &every_rank;
    case MPI_WTIME_IS_GLOBAL:
        return &yes;
    case MPI_APPNUM:
        return &job_command_of(self)->number;
    case MPI_LASTUSEDCODE:
        return error_last_used_code(self);
    case MPI_UNIVERSE_SIZE:
        return universe_size();
    default:
        return NULL;
    }
}

int mpi_comm_create_keyval(struct rank *self, MPI_Comm_copy_attr_function *comm_copy_attr_fn,
                           MPI_Comm_delete_attr_function *comm_delete_attr_fn, int *comm_keyval,
                           void *extra_state)
{
    (void)self;
    return keyval_create(HANDLE_COMM, (attribute_callback)comm_copy_attr_fn,
                         (attribute_callback)comm_delete_attr_fn, extra_state, comm_keyval);
}

int mpi_comm_free_keyval(struct rank *self, int *comm_keyval)
{
    return keyval_free(self, HANDLE_COMM, comm_keyval);
}

int mpi_comm_set_attr(struct rank *self, struct comm *comm, int comm_keyval, void *attribute_val)
{
    return attribute_set(self, &comm->attributes, HANDLE_COMM, comm->scope.handle, comm_keyval,
                         attribute_val);
}

int mpi_comm_get_attr(struct rank *self, struct comm *comm, int comm_keyval, void *attribute_val,
                      int *flag)
{
    const int *value = predefined_value(self, comm_keyval);

    if (!value)
        return attribute_get(self, &comm->attributes, HANDLE_COMM, comm_keyval, attribute_val,
                             flag);
    memcpy(attribute_val, &value, sizeof value);
    *flag = true;
    return MPI_SUCCESS;
}

int mpi_comm_delete_attr(struct rank *self, struct comm *comm, int comm_keyval)
{
    return attribute_delete(self, &comm->attributes, HANDLE_COMM, comm->scope.handle, comm_keyval);
}
