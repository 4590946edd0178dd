/* The info hints of communicators. Assertions are recorded; they change no behaviour or time. */
#ifndef ORRERY_MPI_COMM_HINTS_H
#define ORRERY_MPI_COMM_HINTS_H

#include "mpi/comm/comm.h"

/* A new info with the hints that communicators and sessions always have. */
struct info *hints_create(void);

/* `hints` may be NULL. Unknown keys are ignored. */
void comm_take_hints(struct comm *comm, const struct info *hints);

#endif
