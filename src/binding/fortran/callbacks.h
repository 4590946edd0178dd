/* The calls whose callbacks take other arguments in Fortran than in C. */
#ifndef ORRERY_BINDING_FORTRAN_CALLBACKS_H
#define ORRERY_BINDING_FORTRAN_CALLBACKS_H

#include "binding/fortran/arguments.h"

/* The callbacks get the variable `extra_state` itself, as programs written for MPICH expect. */
int fortran_grequest_start(void *query, void *release, void *cancel, MPI_Aint *extra_state,
                           MPI_Request *request);

int fortran_register_datarep(const char *name, void *read, void *write, void *extent,
                             MPI_Aint extra_state);
int fortran_register_datarep_c(const char *name, void *read, void *write, void *extent,
                               MPI_Aint extra_state);

#endif
