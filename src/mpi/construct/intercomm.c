#include "mpi/construct/intercomm.h"

#include "mpi/calls/communicator.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/construct/bridge.h"
#include "mpi/construct/create.h"
#include "mpi/group/algebra.h"

static int share_failure(struct rank *self, struct comm *local, int leader, int error)
{
    coll_bcast_bytes(self, local, &error, sizeof error, leader);
    if (local->rank != leader)
        error_explain(self, "the call failed at rank %d, which leads it", leader);
    return error;
}

int intercomm_form(struct rank *self, struct comm *local, int leader, struct group *remote,
                   int error, struct comm **intercomm)
{
    if (remote && groups_overlap(local->group, remote)) {
        error = FAIL(self, MPI_ERR_COMM, "the local and the remote group have members in common");
        group_release(remote);
        remote = NULL;
    }
    remote = comm_bcast_group(self, local, remote, leader);
    if (!remote)
        return share_failure(self, local, leader, error);
    *intercomm = comm_form(self, NULL, LABEL_COLLECTIVE, local->group, remote);
    comm_inherit(*intercomm, local);
    group_release(remote);
    return MPI_SUCCESS;
}

/* These arguments matter only at the leader. */
static int reach_leader(struct rank *self, const struct comm *local, MPI_Comm peer_comm,
                        int remote_leader, int tag, struct group **remote)
{
    struct comm *peers = NULL;
    int error = check_comm(self, "peer_comm", peer_comm, &peers);

    if (!error)
        error = check_rank(self, MPI_ERR_RANK, "remote_leader", remote_leader, peers->peer_count);
    if (!error)
        error = check_tag(self, "tag", tag);
    if (error)
        return error;
    if (group_rank(local->group, group_process(peers->peers, remote_leader)) != MPI_UNDEFINED)
        return FAIL(self, MPI_ERR_RANK, "remote_leader is %d, a member of local_comm",
                    remote_leader);

    const struct bridge bridge = bridge_over(peers, remote_leader, tag);
    *remote = bridge_swap_groups(self, &bridge, local->group);
    return MPI_SUCCESS;
}

int mpi_intercomm_create(struct rank *self, struct comm *local_comm, int local_leader,
                         MPI_Comm peer_comm, int remote_leader, int tag, MPI_Comm *newintercomm)
{
    struct group *remote = NULL;
    struct comm *intercomm = NULL;
    int error = check_rank(self, MPI_ERR_RANK, "local_leader", local_leader, local_comm->size);

    if (error)
        return error;
    if (local_comm->rank == local_leader)
        error = reach_leader(self, local_comm, peer_comm, remote_leader, tag, &remote);
    error = intercomm_form(self, local_comm, local_leader, remote, error, &intercomm);
    *newintercomm = comm_publish(intercomm);
    return error;
}

int mpi_intercomm_merge(struct rank *self, struct comm *intercomm, int high, MPI_Comm *newintracomm)
{
    struct group *merged = NULL;

    if (intercomm->rank == 0) {
        const struct bridge bridge = bridge_across(intercomm);
        struct group *local = intercomm->group;
        struct group *remote = intercomm->peers;
        int other_high = false;

        bridge_swap(self, &bridge, &high, &other_high, sizeof high);
        bool is_first =
            !high == !other_high ? group_process(local, 0) < group_process(remote, 0) : !high;
        merged = group_derive(GROUP_UNION, is_first ? local : remote, is_first ? remote : local);
    }
    merged = comm_bcast_group(self, intercomm, merged, 0);
    *newintracomm = comm_publish(comm_form(self, intercomm, LABEL_COLLECTIVE, merged, NULL));
    group_release(merged);
    return MPI_SUCCESS;
}
