/* Partitioned communication, beyond the calls of the standard. */
#ifndef ORRERY_MPI_P2P_PARTITIONED_H
#define ORRERY_MPI_P2P_PARTITIONED_H

#include "mpi/core/request.h"

/* Suspends until MPI_Parrived would say yes. */
int partition_await(struct rank *self, struct request *receive, int partition);

#endif
