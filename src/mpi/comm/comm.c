#include "mpi/comm/comm.h"

#include "base/memory.h"
#include "base/message.h"
#include "mpi/comm/session.h"
#include "mpi/core/job.h"
#include "mpi/core/observers.h"
#include "mpi/objects/errhandler.h"

#include <limits.h>
#include <stdlib.h>

unsigned context_create(void)
{
    static unsigned next = FIRST_CREATED_CONTEXT;

    if (next > UINT_MAX - CHANNELS)
        die("out of contexts: the program has created %u communicators", next / CHANNELS);
    next += CHANNELS;
    return next - CHANNELS;
}

struct comm *comm_allocate(struct rank *self, unsigned context, struct group *group,
                           struct group *remote)
{
    struct comm *comm = pool_take(sizeof *comm);
    struct group *peers = remote ? remote : group;

    *comm = (struct comm){.scope = {.handle = MPI_COMM_NULL, .kind = HANDLE_COMM},
                          .context = context,
                          .rank = group_rank(group, self->process.index),
                          .size = group->size,
                          .peer_count = peers->size,
                          .peers = group_hold(peers),
                          .group = group_hold(group),
                          .references = 1,
                          .is_inter = remote != NULL};
    return comm;
}

void comm_destroy(struct comm *comm)
{
    OBSERVE(comm_destroyed(comm));
    errhandler_release(comm->scope.handler);
    comm_part_release(comm->nodes);
    comm_part_release(comm->ledger);
    comm_part_release(comm->buffer);
    session_release(comm->session);
    comm_part_release(comm->topology);
    group_release(comm->peers);
    group_release(comm->group);
    free(comm->name);
    pool_give(comm, sizeof *comm);
}

void comm_make_world(struct rank *self)
{
    self->world = comm_allocate(self, self->job->context, self->job->group, NULL);
    self->world->scope.handle = MPI_COMM_WORLD;
}

struct comm *comm_of_self(struct rank *self)
{
    if (!self->self_comm) {
        struct group *group = group_of_range(self->process.index, 1);
        self->self_comm = comm_allocate(self, CONTEXT_OF_SELF, group, NULL);
        self->self_comm->scope.handle = MPI_COMM_SELF;
        group_release(group);
    }
    return self->self_comm;
}

int comm_finalize(struct rank *self)
{
    int error = MPI_SUCCESS;

    if (self->self_comm)
        error = attributes_clear(self, &self->self_comm->attributes, MPI_COMM_SELF);
    return error ? error : attributes_clear(self, &self->world->attributes, MPI_COMM_WORLD);
}

int check_rare_comm(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm)
{
    if (handle == MPI_COMM_WORLD)
        return FAIL(self, MPI_ERR_COMM, "%s is MPI_COMM_WORLD, which needs MPI_Init", name);
    if (handle != MPI_COMM_SELF)
        return FAIL_HANDLE(self, MPI_ERR_COMM, name, handle, "communicator");
    *comm = comm_of_self(self);
    error_offer_scope(self, &(*comm)->scope);
    return MPI_SUCCESS;
}

int check_intracomm(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm)
{
    int error = check_comm(self, name, handle, comm);

    if (!error && (*comm)->is_inter)
        return FAIL(self, MPI_ERR_COMM, "%s is an intercommunicator", name);
    return error;
}

int check_intercomm(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm)
{
    int error = check_comm(self, name, handle, comm);

    if (!error && !(*comm)->is_inter)
        return FAIL(self, MPI_ERR_COMM, "%s is not an intercommunicator", name);
    return error;
}

int check_comm_scope(struct rank *self, const char *name, MPI_Comm handle,
                     struct error_scope **scope)
{
    struct comm *comm = NULL;
    int error = check_comm(self, name, handle, &comm);

    if (!error)
        *scope = &comm->scope;
    return error;
}
