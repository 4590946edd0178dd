/* Does the kinds of work inside MPI that its arguments name. */
#include <mpi.h>
#include <string.h>

enum {
    COUNT = 1000,
    STRIDE = 16
};

static double wide[COUNT * STRIDE], narrow[COUNT * STRIDE];
static MPI_Datatype column;
static int rank, size;

/* Takes long enough for any stopwatch. */
// NOLINTNEXTLINE(readability-non-const-parameter): the standard's prototype
static void dawdle(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
    for (volatile int i = 0; i < 10000000; i++)
        continue;
}

static void relay(void)
{
    if (rank > 0)
        MPI_Recv(wide, 1, column, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank + 1 < size)
        MPI_Send(wide, 1, column, rank + 1, 0, MPI_COMM_WORLD);
    MPI_Sendrecv_replace(wide, 1, column, (rank + 1) % size, 0, (rank + size - 1) % size, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void collectives(void)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Allreduce(wide, narrow, COUNT, MPI_DOUBLE, MPI_SUM, world);
    MPI_Allreduce(MPI_IN_PLACE, narrow, COUNT, MPI_DOUBLE, MPI_SUM, world);
    MPI_Reduce(wide, narrow, COUNT, MPI_DOUBLE, MPI_SUM, 1, world);
    MPI_Reduce_scatter_block(wide, narrow, COUNT, MPI_DOUBLE, MPI_SUM, world);
    MPI_Allgather(wide, COUNT, MPI_DOUBLE, narrow, COUNT, MPI_DOUBLE, world);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DOUBLE, narrow, COUNT, MPI_DOUBLE, world);
    MPI_Iallreduce(wide, narrow, COUNT, MPI_DOUBLE, MPI_SUM, world, &request);
    MPI_Reduce_local(wide + COUNT, narrow + COUNT, 4 * COUNT, MPI_DOUBLE, MPI_SUM);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void users_operator(void)
{
    MPI_Op op = MPI_OP_NULL;

    MPI_Op_create(dawdle, 1, &op);
    MPI_Allreduce(MPI_IN_PLACE, narrow, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
    MPI_Op_free(&op);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Type_vector(COUNT, 1, STRIDE, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "relay") == 0)
            relay();
        else if (strcmp(argv[i], "collectives") == 0)
            collectives();
        else if (strcmp(argv[i], "operator") == 0)
            users_operator();
        else
            MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Type_free(&column);
    return MPI_Finalize();
}
