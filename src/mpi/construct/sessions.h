/* The calls on sessions, and their process sets. */
#ifndef ORRERY_MPI_CONSTRUCT_SESSIONS_H
#define ORRERY_MPI_CONSTRUCT_SESSIONS_H

#include "mpi/comm/session.h"

/* NULL if no set has that name. */
struct group *process_set_named(const struct rank *self, const char *name);

/* Sends this call's errors to the handler that is meant for the object that it is to create. */
int offer_handler(struct rank *self, struct errhandler *handler, enum handle_kind kind);

#endif
