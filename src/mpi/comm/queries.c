/* What a rank can ask of its communicator, or set in it, without the others. */
#include "base/memory.h"
#include "mpi/calls/communicator.h"
#include "mpi/comm/comm.h"
#include "mpi/comm/session.h"
#include "mpi/group/algebra.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int mpi_comm_rank(struct rank *self, struct comm *comm, int *rank)
{
    (void)self;
    *rank = comm->rank;
    return MPI_SUCCESS;
}

int mpi_comm_size(struct rank *self, struct comm *comm, int *size)
{
    (void)self;
    *size = comm->size;
    return MPI_SUCCESS;
}

int mpi_comm_remote_size(struct rank *self, struct comm *comm, int *size)
{
    (void)self;
    *size = comm->peer_count;
    return MPI_SUCCESS;
}

int mpi_comm_test_inter(struct rank *self, struct comm *comm, int *flag)
{
    (void)self;
    *flag = comm->is_inter;
    return MPI_SUCCESS;
}

int mpi_comm_group(struct rank *self, struct comm *comm, MPI_Group *group, int is_remote)
{
    MPI_Session session = comm->session ? comm->session->scope.handle : MPI_SESSION_NULL;

    (void)self;
    *group = group_publish_in(is_remote ? comm->peers : comm->group, session);
    return MPI_SUCCESS;
}

int mpi_comm_compare(struct rank *self, struct comm *comm1, struct comm *comm2, int *result)
{
    int local = group_compare(comm1->group, comm2->group);
    int remote = group_compare(comm1->peers, comm2->peers);

    (void)self;
    if (comm1 == comm2)
        *result = MPI_IDENT;
    else if (local == MPI_UNEQUAL || remote == MPI_UNEQUAL)
        *result = MPI_UNEQUAL;
    else
        *result = local == MPI_IDENT && remote == MPI_IDENT ? MPI_CONGRUENT : MPI_SIMILAR;
    return MPI_SUCCESS;
}

int mpi_comm_set_name(struct rank *self, struct comm *comm, const char *comm_name)
{
    int length = (int)strnlen(comm_name, MPI_MAX_OBJECT_NAME - 1);

    (void)self;
    while (length > 0 && comm_name[length - 1] == ' ')
        length--;
    free(comm->name);
    comm->name = format_text("%.*s", length, comm_name);
    return MPI_SUCCESS;
}

static const char *default_name(MPI_Comm handle)
{
    if (handle == MPI_COMM_WORLD)
        return "MPI_COMM_WORLD";
    if (handle == MPI_COMM_SELF)
        return "MPI_COMM_SELF";
    return handle == MPI_COMM_NULL ? "MPI_COMM_NULL" : "";
}

int mpi_comm_get_name(struct rank *self, MPI_Comm comm, char *comm_name, int *resultlen)
{
    struct comm *found = NULL;
    int error = comm == MPI_COMM_NULL ? MPI_SUCCESS : check_comm(self, "comm", comm, &found);

    if (!error)
        *resultlen = snprintf(comm_name, MPI_MAX_OBJECT_NAME, "%s",
                              found && found->name ? found->name : default_name(comm));
    return error;
}
