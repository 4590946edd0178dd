/* Messages between the leaders of two groups, and from a leader to its group. */
#ifndef ORRERY_MPI_CONSTRUCT_BRIDGE_H
#define ORRERY_MPI_CONSTRUCT_BRIDGE_H

#include "mpi/comm/comm.h"

/* Our tags on CHANNEL_INTERNAL. The program's own, from MPI_Intercomm_create, are all lower. */
enum {
    TAG_LEADERS = LARGEST_TAG + 1,
    TAG_SPLIT,
    TAG_EDGES,
    TAG_SPAWN,
    TAG_JOIN,
    TAG_OF_FIRST_PORT
};

/* How one side's leader reaches the other's. */
struct bridge {
    struct rank *peer;
    unsigned context;
    int own_source, peer_source, tag;
};

/* To the rank `peer` of a communicator. */
struct bridge bridge_over(const struct comm *comm, int peer, int tag);

/* Between the ranks 0 of an intercommunicator. */
struct bridge bridge_across(const struct comm *intercomm);

/* Between processes that may share no communicator. */
struct bridge bridge_to(const struct rank *self, int process, int tag);

/* A send does not wait for its receive. */
void bridge_send(struct rank *self, const struct bridge *bridge, const void *data, size_t size);
void bridge_receive(struct rank *self, const struct bridge *bridge, void *data, size_t size);
void bridge_swap(struct rank *self, const struct bridge *bridge, const void *own, void *theirs,
                 size_t size);

/* Sends the group's address, with a reference for the receiver. It may be NULL. */
void bridge_send_group(struct rank *self, const struct bridge *bridge, struct group *group);

/* The caller gets a reference to the other leader's group. */
struct group *bridge_swap_groups(struct rank *self, const struct bridge *bridge, struct group *own);

/* Takes the root's reference, and gives one to every local member. The group may be NULL. */
struct group *comm_bcast_group(struct rank *self, struct comm *comm, struct group *group, int root);

#endif
