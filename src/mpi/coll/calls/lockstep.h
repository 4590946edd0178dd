/* For smpi/barrier-collectives, which shows up programs that count on a collective not to block. */
#ifndef ORRERY_MPI_COLL_CALLS_LOCKSTEP_H
#define ORRERY_MPI_COLL_CALLS_LOCKSTEP_H

#include "mpi/comm/comm.h"

/* Suspends until every rank of the communicator has come. No message is sent. */
int meet_for_free(struct rank *self, const struct comm *comm);

#endif
