#include "mpi/construct/bridge.h"

#include "mpi/coll/calls/internal.h"
#include "mpi/p2p/internal.h"

struct bridge bridge_over(const struct comm *comm, int peer, int tag)
{
    return (struct bridge){comm_peer(comm, peer), comm->context + CHANNEL_INTERNAL, comm->rank,
                           peer, tag};
}

struct bridge bridge_across(const struct comm *intercomm)
{
    return bridge_over(intercomm, 0, TAG_LEADERS);
}

struct bridge bridge_to(const struct rank *self, int process, int tag)
{
    return (struct bridge){rank_at(process), CONTEXT_OF_STRANGERS + CHANNEL_INTERNAL,
                           self->process.index, process, tag};
}

void bridge_send(struct rank *self, const struct bridge *bridge, const void *data, size_t size)
{
    const struct envelope envelope = {bridge->context, bridge->own_source, bridge->tag};

    p2p_send_bytes(self, bridge->peer, envelope, data, size);
}

void bridge_receive(struct rank *self, const struct bridge *bridge, void *data, size_t size)
{
    const struct envelope envelope = {bridge->context, bridge->peer_source, bridge->tag};

    p2p_receive_bytes(self, envelope, data, size);
}

void bridge_swap(struct rank *self, const struct bridge *bridge, const void *own, void *theirs,
                 size_t size)
{
    bridge_send(self, bridge, own, size);
    bridge_receive(self, bridge, theirs, size);
}

void bridge_send_group(struct rank *self, const struct bridge *bridge, struct group *group)
{
    if (group)
        group_hold(group);
    bridge_send(self, bridge, &group, sizeof group);
}

struct group *bridge_swap_groups(struct rank *self, const struct bridge *bridge, struct group *own)
{
    struct group *theirs = NULL;

    bridge_send_group(self, bridge, own);
    bridge_receive(self, bridge, &theirs, sizeof theirs);
    return theirs;
}

struct group *comm_bcast_group(struct rank *self, struct comm *comm, struct group *group, int root)
{
    if (comm->rank == root && group)
        group->references += comm->size - 1;
    coll_bcast_bytes(self, comm, &group, sizeof group, root);
    return group;
}
