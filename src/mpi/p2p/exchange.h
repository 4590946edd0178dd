/* Sends and receives on a communicator, as a program makes them. */
#ifndef ORRERY_MPI_P2P_EXCHANGE_H
#define ORRERY_MPI_P2P_EXCHANGE_H

#include "mpi/comm/comm.h"
#include "mpi/p2p/transfer.h"

static inline struct destination destination_in(const struct comm *comm, int dest, int tag)
{
    return (struct destination){.rank = comm_peer(comm, dest),
                                .envelope = {comm->context, comm->rank, tag}};
}

/* The communicator of a request whose scope is one. */
static inline struct comm *request_comm(const struct request *request)
{
    return CONTAINER_OF(request->scope, struct comm, scope);
}

/* For a blocking receive. Its request's scope is its communicator. */
extern const struct request_kind receive_in_call;

/* A pending request with no handle, not posted yet. It holds the communicator and the type. */
struct receive *receive_create(struct rank *self, struct comm *comm, const struct buffer *buffer,
                               int source, int tag);

/* Both accept MPI_PROC_NULL. The request must be pending. */
int send_begin(struct send *send, const struct buffer *data, int dest, int tag, enum send_mode mode,
               bool is_blocking);
void receive_begin(struct receive *receive);

/* Suspends until such a message is queued. It costs no time of its own. */
int probe_await(struct rank *self, struct comm *comm, struct envelope pattern,
                struct message **message);

void describe_pattern(const struct comm *comm, const struct envelope *pattern,
                      struct wait_report *report);

#endif
