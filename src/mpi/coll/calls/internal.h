/*
 * Collectives on plain bytes, for the calls that make objects. They are timed like a program's
 * own. As ranks share an address space, the bytes may well be a pointer. On an intercommunicator
 * they run within the local group. All suspend, except those that start a request.
 */
#ifndef ORRERY_MPI_COLL_CALLS_INTERNAL_H
#define ORRERY_MPI_COLL_CALLS_INTERNAL_H

#include "mpi/comm/comm.h"

void coll_synchronize(struct rank *self, struct comm *comm);
void coll_bcast_bytes(struct rank *self, struct comm *comm, void *data, size_t size, int root);

/* `all` matters at the root only, where it holds `size` bytes for each rank. */
void coll_gather_bytes(struct rank *self, struct comm *comm, const void *own, void *all,
                       size_t size, int root);
void coll_scatter_bytes(struct rank *self, struct comm *comm, const void *all, void *own,
                        size_t size, int root);

/* Replaces the value with the largest of all ranks'. */
void coll_agree_on_max(struct rank *self, struct comm *comm, MPI_Count *value);

/* A pending request with no handle. */
struct request *coll_bcast_start(struct rank *self, struct comm *comm, void *data, size_t size,
                                 int root);

/* Only takes the time that the members of a new communicator need to agree on its context. */
void coll_agree_on_context(struct rank *self, struct comm *comm);

/* The same, as a pending request with no handle. */
struct request *coll_agree_on_context_start(struct rank *self, struct comm *comm);

#endif
