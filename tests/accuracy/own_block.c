/* Makes the collective call that is named, with blocks of 1,000 bytes, on two ranks. */
#include <mpi.h>
#include <string.h>

enum {
    BLOCK = 1000
};

static char sent[2 * BLOCK], received[2 * BLOCK];

static void start_twice(void)
{
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Alltoall_init(sent, BLOCK, MPI_BYTE, received, BLOCK, MPI_BYTE, MPI_COMM_WORLD,
                      MPI_INFO_NULL, &request);
    for (int i = 0; i < 2; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

/* Rank 1 keeps 500 bytes, and rank 0 none. */
static void exchange_unevenly(int rank)
{
    int counts[2][2] = {{0, BLOCK}, {BLOCK, BLOCK / 2}};
    int offsets[2] = {0, BLOCK};

    MPI_Alltoallv(sent, counts[rank], offsets, MPI_BYTE, received, counts[rank], offsets, MPI_BYTE,
                  MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    const char *call = argv[1];
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(call, "alltoall") == 0)
        MPI_Alltoall(sent, BLOCK, MPI_BYTE, received, BLOCK, MPI_BYTE, MPI_COMM_WORLD);
    else if (strcmp(call, "alltoallv") == 0)
        exchange_unevenly(rank);
    else if (strcmp(call, "persistent") == 0)
        start_twice();
    else if (strcmp(call, "gather") == 0)
        MPI_Gather(sent, BLOCK, MPI_BYTE, received, BLOCK, MPI_BYTE, 0, MPI_COMM_WORLD);
    else if (strcmp(call, "scatter") == 0)
        MPI_Scatter(sent, BLOCK, MPI_BYTE, received, BLOCK, MPI_BYTE, 0, MPI_COMM_WORLD);
    else if (strcmp(call, "in_place") == 0)
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, received, BLOCK, MPI_BYTE, MPI_COMM_WORLD);
    else if (strcmp(call, "bcast") == 0)
        MPI_Bcast(sent, BLOCK, MPI_BYTE, 0, MPI_COMM_WORLD);
    else if (strcmp(call, "allreduce") == 0)
        MPI_Allreduce(sent, received, BLOCK, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    else
        MPI_Abort(MPI_COMM_WORLD, 1);
    return MPI_Finalize();
}
