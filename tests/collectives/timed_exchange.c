/*
 * timed_exchange CALL BYTES SKEW COLUMNS BESIDE: prints the date at which the last rank is done.
 * Ranks come at random within SKEW ns, and are dealt to COLUMNS communicators. The first sends the
 * last a message of BESIDE bytes meanwhile.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void come_late(int rank, long most_nanoseconds)
{
    uint64_t bits = (uint64_t)(rank + 1) * 0x9e3779b97f4a7c15U;

    bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
    if (most_nanoseconds > 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)((bits >> 32) % most_nanoseconds)}, NULL);
}

static void exchange(const char *call, char *out, char *in, int bytes, MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;

    if (strcmp(call, "alltoall") == 0) {
        MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, comm);
    } else if (strcmp(call, "allgather") == 0) {
        MPI_Allgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, comm);
    } else if (strcmp(call, "iallgather") == 0) {
        MPI_Iallgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, comm, &request);
        /* It would end later if the call itself were charged for the rounds that follow. */
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        MPI_Ialltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, comm, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv)
{
    int bytes = (int)strtol(argv[2], NULL, 10);
    int columns = (int)strtol(argv[4], NULL, 10);
    int beside = (int)strtol(argv[5], NULL, 10);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm comm = MPI_COMM_WORLD;
    int rank = 0;
    int size = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (columns > 1)
        MPI_Comm_split(comm, rank % columns, rank, &comm);

    char *out = SMPI_SHARED_MALLOC((size_t)bytes * size + beside);
    char *in = SMPI_SHARED_MALLOC((size_t)bytes * size + beside);
    come_late(rank, strtol(argv[3], NULL, 10));
    if (beside > 0 && rank == 0)
        MPI_Isend(out, beside, MPI_BYTE, size - 1, 0, MPI_COMM_WORLD, &request);
    if (beside > 0 && rank == size - 1)
        MPI_Irecv(in, beside, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    exchange(argv[1], out, in, bytes, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(*MPI-Checker) */

    double date = MPI_Wtime();
    MPI_Reduce(rank == 0 ? MPI_IN_PLACE : &date, &date, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.15g\n", date);
    SMPI_SHARED_FREE(out);
    SMPI_SHARED_FREE(in);
    MPI_Finalize();
    return 0;
}
