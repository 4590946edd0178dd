#include "mpi/construct/create.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/communicator.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/comm/hints.h"
#include "mpi/comm/session.h"
#include "mpi/comm/topology.h"
#include "mpi/construct/bridge.h"
#include "mpi/core/request.h"
#include "mpi/group/algebra.h"
#include "mpi/objects/errhandler.h"
#include "mpi/p2p/internal.h"

#include <stdlib.h>

struct meeting_key {
    long parent_context, label;
    struct group *first, *second; /* held by the meeting; `second` may be NULL */
};

/* Lasts until all members have made the same number of calls. Some may be many calls ahead. */
struct meeting {
    unsigned *contexts;
    size_t context_count, capacity;
    long arrivals;
    unsigned calls[]; /* by seat */
};

static struct map meetings;

static struct meeting *open_meeting(const struct meeting_key *key, int seats)
{
    void **slot = map_slot(&meetings, key, sizeof *key);

    if (!*slot) {
        *slot = allocate_zeroed(1, sizeof(struct meeting) + (size_t)seats * sizeof(unsigned));
        group_hold(key->first);
        if (key->second)
            group_hold(key->second);
    }
    return *slot;
}

static void close_meeting(const struct meeting_key *key)
{
    struct meeting *meeting = map_remove(&meetings, key, sizeof *key);

    group_release(key->first);
    if (key->second)
        group_release(key->second);
    free(meeting->contexts);
    free(meeting);
}

static unsigned meet(const struct comm *comm, const struct comm *parent, long label)
{
    struct meeting_key key = {parent ? (long)parent->context : -1, label, comm->group, NULL};
    int seat = comm->rank;
    int seats = comm->size;

    if (comm->is_inter) {
        bool is_first = comm->group->serial < comm->peers->serial;
        key.first = is_first ? comm->group : comm->peers;
        key.second = is_first ? comm->peers : comm->group;
        seat += is_first ? 0 : comm->peer_count;
        seats += comm->peer_count;
    }

    struct meeting *meeting = open_meeting(&key, seats);
    size_t turn = meeting->calls[seat]++;
    if (turn == meeting->context_count) {
        meeting->contexts =
            make_room(meeting->contexts, turn, &meeting->capacity, sizeof *meeting->contexts);
        meeting->contexts[meeting->context_count++] = context_create();
    }

    unsigned context = meeting->contexts[turn];
    if (++meeting->arrivals == (long)meeting->context_count * seats)
        close_meeting(&key);
    return context;
}

void comm_inherit(struct comm *comm, const struct comm *parent)
{
    error_scope_set_handler(&comm->scope, parent->scope.handler);
    comm->session = session_hold(parent->session);
}

/* Takes no time. */
static struct comm *prepare(struct rank *self, const struct comm *parent, long label,
                            struct group *group, struct group *remote)
{
    struct comm *comm = comm_allocate(self, 0, group, remote);

    comm->context = meet(comm, parent, label);
    if (parent)
        comm_inherit(comm, parent);
    return comm;
}

static struct comm *prepare_duplicate(struct rank *self, const struct comm *comm)
{
    return prepare(self, comm, LABEL_COLLECTIVE, comm->group, comm->is_inter ? comm->peers : NULL);
}

static struct comm *announce(struct rank *self, struct comm *comm)
{
    coll_agree_on_context(self, comm);
    return comm;
}

struct comm *comm_form(struct rank *self, const struct comm *parent, long label,
                       struct group *group, struct group *remote)
{
    return announce(self, prepare(self, parent, label, group, remote));
}

struct comm *comm_duplicate(struct rank *self, const struct comm *comm)
{
    return announce(self, prepare_duplicate(self, comm));
}

MPI_Comm comm_publish(struct comm *comm)
{
    if (!comm)
        return MPI_COMM_NULL;
    comm->scope.handle = handle_create(HANDLE_COMM, comm);
    return comm->scope.handle;
}

int comm_withdraw(struct rank *self, struct comm *comm)
{
    int error = attributes_clear(self, &comm->attributes, comm->scope.handle);

    if (!error && comm->buffer)
        error = bsend_flush(self, comm->buffer, NULL);
    if (error)
        return error;
    handle_destroy(comm->scope.handle);
    comm->scope.handle = MPI_COMM_NULL;
    comm_release(comm);
    return MPI_SUCCESS;
}

int check_freeable(struct rank *self, const struct comm *comm)
{
    if (!handle_is_predefined(comm->scope.handle))
        return MPI_SUCCESS;
    return FAIL(self, MPI_ERR_COMM, "comm is %s, which cannot be freed",
                comm == self->world ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
}

int mpi_comm_free(struct rank *self, struct comm *comm)
{
    int error = check_freeable(self, comm);

    return error ? error : comm_withdraw(self, comm);
}

/* Blocks if `request` is NULL. */
int mpi_comm_idup_with_info(struct rank *self, struct comm *comm, struct info *info,
                            MPI_Comm *newcomm, MPI_Request *request)
{
    struct comm *copy = prepare_duplicate(self, comm);
    MPI_Comm handle = comm_publish(copy);

    copy->topology = topology_hold(comm->topology);
    comm_take_hints(copy, info);
    if (!request)
        announce(self, copy);

    int error =
        attributes_copy(self, &comm->attributes, comm->scope.handle, &copy->attributes, handle);
    if (error) {
        comm_withdraw(self, copy);
        *newcomm = MPI_COMM_NULL;
        return error;
    }
    *newcomm = handle;
    if (request)
        *request = request_publish(coll_agree_on_context_start(self, copy));
    return MPI_SUCCESS;
}

int mpi_comm_idup(struct rank *self, struct comm *comm, MPI_Comm *newcomm, MPI_Request *request)
{
    return mpi_comm_idup_with_info(self, comm, NULL, newcomm, request);
}

int mpi_comm_dup_with_info(struct rank *self, struct comm *comm, struct info *info,
                           MPI_Comm *newcomm)
{
    return mpi_comm_idup_with_info(self, comm, info, newcomm, NULL);
}

int mpi_comm_dup(struct rank *self, struct comm *comm, MPI_Comm *newcomm)
{
    return mpi_comm_idup_with_info(self, comm, NULL, newcomm, NULL);
}

static int create_within(struct rank *self, struct comm *comm, struct group *group, long label,
                         MPI_Comm *newcomm)
{
    if (!group_is_subset(group, comm->group))
        return FAIL(self, MPI_ERR_GROUP, "group has members that are not in comm");

    struct group *remote = NULL;
    if (comm->is_inter) {
        const struct bridge bridge = bridge_across(comm);
        remote = comm->rank == 0 ? bridge_swap_groups(self, &bridge, group) : NULL;
        remote = comm_bcast_group(self, comm, remote, 0);
    }
    *newcomm = MPI_COMM_NULL;
    if (group_rank(group, self->process.index) != MPI_UNDEFINED && (!remote || remote->size > 0))
        *newcomm = comm_publish(comm_form(self, comm, label, group, remote));
    if (remote)
        group_release(remote);
    return MPI_SUCCESS;
}

int mpi_comm_create(struct rank *self, struct comm *comm, struct group *group, MPI_Comm *newcomm)
{
    return create_within(self, comm, group, LABEL_COLLECTIVE, newcomm);
}

int mpi_comm_create_group(struct rank *self, struct comm *comm, struct group *group, int tag,
                          MPI_Comm *newcomm)
{
    return create_within(self, comm, group, tag, newcomm);
}

struct comm *comm_form_of_first(struct rank *self, const struct comm *parent, int size)
{
    if (parent->rank >= size)
        return NULL;

    struct group *ranks = group_of_range(0, size);
    struct group *group = group_derive(GROUP_INCLUSION, parent->group, ranks);
    struct comm *comm = comm_form(self, parent, LABEL_COLLECTIVE, group, NULL);
    group_release(ranks);
    group_release(group);
    return comm;
}
