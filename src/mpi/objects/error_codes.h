/* Error classes and codes: the standard's, and those that each rank adds. */
#ifndef ORRERY_MPI_OBJECTS_ERROR_CODES_H
#define ORRERY_MPI_OBJECTS_ERROR_CODES_H

#include "mpi/core/check.h"

/* Writes "MPI_ERR_RANK: invalid rank", or the like, for any number at all. */
void error_code_describe(struct rank *self, int code, char *text, size_t size);

#endif
