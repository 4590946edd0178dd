/* ping_pong BYTES...: prints "BYTES,SECONDS" for a round trip between the first and last ranks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TRIPS = 4
};

static void bounce(char *buffer, int bytes, int rank, int last)
{
    if (rank == 0) {
        MPI_Send(buffer, bytes, MPI_BYTE, last, 0, MPI_COMM_WORLD);
        MPI_Recv(buffer, bytes, MPI_BYTE, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == last) {
        MPI_Recv(buffer, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(buffer, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 1; i < argc; i++) {
        int bytes = atoi(argv[i]);
        char *buffer = calloc(bytes + 1, 1);
        bounce(buffer, bytes, rank, ranks - 1);
        double start = MPI_Wtime();
        for (int trip = 0; trip < TRIPS; trip++)
            bounce(buffer, bytes, rank, ranks - 1);
        if (rank == 0)
            printf("%d,%.9g\n", bytes, (MPI_Wtime() - start) / TRIPS);
        free(buffer);
    }
    return MPI_Finalize();
}
