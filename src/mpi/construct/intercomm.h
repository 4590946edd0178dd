/* Joining two groups. */
#ifndef ORRERY_MPI_CONSTRUCT_INTERCOMM_H
#define ORRERY_MPI_CONSTRUCT_INTERCOMM_H

#include "mpi/comm/comm.h"

/*
 * Collective over `local`. The leader gives its reference to the remote group, or else NULL and
 * an error, which all then return. The other side does the same.
 */
int intercomm_form(struct rank *self, struct comm *local, int leader, struct group *remote,
                   int error, struct comm **intercomm);

#endif
