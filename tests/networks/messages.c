/*
 * messages [START BYTES]...: rank 2i sends message i to rank 2i+1, which prints when it arrives.
 * Dates are in microseconds.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int message = rank / 2;
    long start = strtol(argv[1 + 2 * message], NULL, 10);
    int bytes = (int)strtol(argv[2 + 2 * message], NULL, 10);
    char *data = SMPI_SHARED_MALLOC(bytes + 1);

    if (rank % 2 == 0) {
        usleep(start);
        MPI_Send(data, bytes, MPI_BYTE, rank + 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(data, bytes, MPI_BYTE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%d %.4f\n", message, MPI_Wtime() * 1e6);
    }
    SMPI_SHARED_FREE(data);
    return MPI_Finalize();
}
