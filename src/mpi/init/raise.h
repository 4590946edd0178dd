/* Giving an error to its handler. */
#ifndef ORRERY_MPI_INIT_RAISE_H
#define ORRERY_MPI_INIT_RAISE_H

#include "mpi/core/error.h"

/* Runs the handler of the current call's scope, and returns the code if the handler returns. */
COLD int error_raise(struct rank *self, int code);

#endif
