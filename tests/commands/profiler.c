/* A PMPI library, which must stay ahead of the MPI that it wraps. */
#include <mpi.h>

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    int result = PMPI_Comm_size(comm, size);

    *size *= 100;
    return result;
}
