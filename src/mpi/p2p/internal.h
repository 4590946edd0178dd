/* Blocking messages of plain bytes, for the calls that make objects. */
#ifndef ORRERY_MPI_P2P_INTERNAL_H
#define ORRERY_MPI_P2P_INTERNAL_H

#include "mpi/core/rank.h"

/* The envelope's source is whatever the receiver will ask for. A send never suspends. */
void p2p_send_bytes(struct rank *self, struct rank *to, struct envelope envelope, const void *data,
                    size_t size);
void p2p_receive_bytes(struct rank *self, struct envelope envelope, void *data, size_t size);

/* The buffers of buffered sends. `pool` is where a communicator or session keeps its own. */
struct bsend_pool;
int bsend_attach(struct rank *self, struct bsend_pool **pool, void *buffer, MPI_Count size);
int bsend_detach(struct rank *self, struct bsend_pool **pool, void *buffer_addr, MPI_Count *size);

/* Blocks if `request` is NULL. */
int bsend_flush(struct rank *self, struct bsend_pool *pool, MPI_Request *request);

#endif
