/* The name under which programs written for SimGrid include MPI and the SMPI_ macros. */
#ifndef SMPI_H
#define SMPI_H

#include "mpi.h"

#endif
