/*
 * On plain.xml with no factors, rank 0 computes for 2 s and sends a message that takes 0.1001 s.
 * Rank 1 computes for 1 s, waits 1 s for the send to start, and computes for 0.5 s once it has the
 * message. So the run takes 2.6001 s, and 2.5 s on an ideal network.
 */
#include <mpi.h>
#include <smpi.h>
#include <stdlib.h>

enum {
    ENVELOPE = 16,
    BYTES = 10000000 - ENVELOPE
};

int main(int argc, char **argv)
{
    char *message = calloc(BYTES, 1);
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        smpi_execute_flops(2e9);
        MPI_Send(message, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    } else {
        smpi_execute_flops(1e9);
        MPI_Recv(message, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        smpi_execute_flops(5e8);
    }
    MPI_Finalize();
    free(message);
    return 0;
}
