/* Buffered sends. The other calls on their buffers are in internal.h. */
#ifndef ORRERY_MPI_P2P_BUFFERED_H
#define ORRERY_MPI_P2P_BUFFERED_H

#include "mpi/comm/comm.h"
#include "mpi/p2p/transfer.h"

/* On success the send is complete. May suspend. */
int bsend_post(struct send *send, struct comm *comm, struct destination to,
               const struct buffer *data, bool is_blocking);

#endif
