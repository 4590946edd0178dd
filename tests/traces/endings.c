/* endings well|abort|deadlock|error: makes a trace of some size, and ends in that way. */
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 2000; i++)
        MPI_Barrier(MPI_COMM_WORLD);
    if (strcmp(argv[1], "abort") == 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    if (strcmp(argv[1], "deadlock") == 0)
        MPI_Recv(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (strcmp(argv[1], "error") == 0)
        MPI_Comm_rank(MPI_COMM_NULL, &rank);
    return MPI_Finalize();
}
