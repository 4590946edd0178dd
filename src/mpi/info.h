/* Info objects. */
#ifndef ORRERY_MPI_INFO_H
#define ORRERY_MPI_INFO_H

#include "mpi/check.h"

int check_info(struct rank *self, const char *name, MPI_Info handle, struct info **info);

/* MPI_INFO_NULL is allowed, and gives NULL. */
int check_hints(struct rank *self, const char *name, MPI_Info handle, struct info **info);

#endif
