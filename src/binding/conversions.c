/* Every handle fits an int, and a Fortran status has the layout of a C one. */
#include "binding/entry.h"
#include "mpi/calls/conversion.h"

#include <string.h>

#define CONVERSION_PAIR(type, to_integer, from_integer)                                            \
    int PMPI_##to_integer(type handle)                                                             \
    {                                                                                              \
        return (int)(intptr_t)handle;                                                              \
    }                                                                                              \
    type PMPI_##from_integer(int integer)                                                          \
    {                                                                                              \
        return (type)(intptr_t)integer;                                                            \
    }                                                                                              \
    PROFILED(to_integer);                                                                          \
    PROFILED(from_integer)

#define CONVERSIONS(prefix, type)                                                                  \
    CONVERSION_PAIR(type, prefix##_toint, prefix##_fromint);                                       \
    CONVERSION_PAIR(type, prefix##_c2f, prefix##_f2c)

CONVERSIONS(Comm, MPI_Comm);
CONVERSIONS(Errhandler, MPI_Errhandler);
CONVERSIONS(File, MPI_File);
CONVERSIONS(Group, MPI_Group);
CONVERSIONS(Info, MPI_Info);
CONVERSIONS(Message, MPI_Message);
CONVERSIONS(Op, MPI_Op);
CONVERSIONS(Request, MPI_Request);
CONVERSIONS(Session, MPI_Session);
CONVERSIONS(Type, MPI_Datatype);
CONVERSIONS(Win, MPI_Win);

_Static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint), "statuses are alike");

int mpi_status_c2f(struct rank *self, const MPI_Status *c_status, MPI_Fint *f_status)
{
    (void)self;
    memcpy(f_status, c_status, sizeof *c_status);
    return MPI_SUCCESS;
}

int mpi_status_f2c(struct rank *self, const MPI_Fint *f_status, MPI_Status *c_status)
{
    (void)self;
    memcpy(c_status, f_status, sizeof *c_status);
    return MPI_SUCCESS;
}

int mpi_status_copy(struct rank *self, const MPI_Status *from, MPI_Status *to)
{
    (void)self;
    *to = *from;
    return MPI_SUCCESS;
}
