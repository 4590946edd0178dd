/*
 * What the Fortran entry points use. They follow gfortran: a name is in lower case with one
 * underscore, arguments come by address, and the lengths of strings come last. This library has
 * only the C binding under it, and its variables are private to each rank, like a program's.
 */
#ifndef ORRERY_BINDING_FORTRAN_ENTRY_H
#define ORRERY_BINDING_FORTRAN_ENTRY_H

#include "binding/caller.h"
#include "binding/fortran/arguments.h"
#include "binding/fortran/attributes.h"
#include "binding/fortran/callbacks.h"
#include "binding/fortran/loans.h"
#include "binding/fortran/sections.h"
#include "binding/fortran/text.h"

#define FORTRAN_NAME(function, symbol)                                                             \
    EXPORTED extern __typeof__(function)(symbol) __attribute__((weak, alias(#function)))

/* A profiler's own mpi_x_ wins over this one, and reaches ours as pmpi_x_. */
#define FORTRAN_ENTRY(function, name)                                                              \
    FORTRAN_NAME(function, mpi_##name##_);                                                         \
    FORTRAN_NAME(function, pmpi_##name##_)

/* In mpi_f08 it is optional. */
static inline void set_ierror(MPI_Fint *ierror, int error)
{
    if (ierror)
        *ierror = error;
}

#endif
