/*
 * Where errors return, a collective that ranks disagree on fails, and the next one works.
 *
 * Ranks: 2 5 12
 * Options: --cfg=smpi/simulate-computation:no
 * Options: --cfg=smpi/coll-selector:ompi --cfg=smpi/os:0:1e-3:0 --cfg=smpi/ois:0:1e-3:0 -analyze
 *   --map-by core
 * Options: --cfg=smpi/barrier-collectives:yes --cfg=smpi/coll-selector:default
 * Not portable: the standard lets such collectives hang.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MOST_RANKS = 12,
    LARGE = 100000 /* doubles, which no send completes with until they are received */
};

static int rank, size, failures;
static double data[2 * LARGE], result[2 * LARGE];

/* Also sees that nothing is left over to spoil the next call. */
static void expect(const char *what, int error, int class)
{
    int sum = 0;
    int one = 1;

    if (error != class) {
        printf("rank %d: %s gave %d, not %d\n", rank, what, error, class);
        failures++;
    }
    if (MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD) || sum != size) {
        printf("rank %d: the call after %s failed\n", rank, what);
        failures++;
    }
}

static void disagree(bool is_odd, int count)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Request request = MPI_REQUEST_NULL;

    expect("reductions",
           MPI_Allreduce(data, result, count, MPI_DOUBLE, is_odd ? MPI_MAX : MPI_SUM, world),
           MPI_ERR_NOT_SAME);
    expect("counts", MPI_Allreduce(data, result, count + is_odd, MPI_DOUBLE, MPI_SUM, world),
           is_odd ? MPI_ERR_NOT_SAME : MPI_ERR_TRUNCATE);
    expect("operations",
           is_odd ? MPI_Barrier(world)
                  : MPI_Allreduce(data, result, count, MPI_DOUBLE, MPI_SUM, world),
           MPI_ERR_NOT_SAME);

    MPI_Iallreduce(data, result, count, MPI_DOUBLE, is_odd ? MPI_MAX : MPI_SUM, world, &request);
    usleep(1000 * (unsigned)rank);
    expect("non-blocking reductions", MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_NOT_SAME);

    MPI_Allreduce_init(data, result, count, MPI_DOUBLE, is_odd ? MPI_MAX : MPI_SUM, world,
                       MPI_INFO_NULL, &request);
    for (int i = 0; i < 2; i++) {
        MPI_Start(&request);
        expect("persistent reductions", MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_NOT_SAME);
    }
    MPI_Request_free(&request);
}

/* Rank 0 expects a block that the last rank does not send, and then the reverse. */
static void disagree_on_empty_blocks(void)
{
    static const int places[MOST_RANKS];
    int sent[MOST_RANKS] = {0};
    int expected[MOST_RANKS] = {0};

    for (int is_sent = false; is_sent <= true; is_sent++) {
        sent[0] = rank == size - 1 && is_sent ? LARGE : 0;
        expected[size - 1] = rank == 0 && !is_sent ? LARGE : 0;

        int error = MPI_Alltoallv(data, sent, places, MPI_DOUBLE, result, expected, places,
                                  MPI_DOUBLE, MPI_COMM_WORLD);
        /* The others may be gone before the last rank comes. */
        bool would_wait = sent[0] > 0 || expected[size - 1] > 0;
        expect("an empty block", error, would_wait ? MPI_ERR_NOT_SAME : error);
    }
}

/* The ranks agree with each other, but each sends less than all expect. */
static void disagree_with_oneself(void)
{
    MPI_Datatype column = MPI_DATATYPE_NULL;

    expect("own block", MPI_Allgather(data, 1, MPI_DOUBLE, result, 2, MPI_DOUBLE, MPI_COMM_WORLD),
           MPI_ERR_NOT_SAME);
    MPI_Type_vector(2, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    expect("part of an element",
           MPI_Sendrecv(data, 3, MPI_BYTE, rank, 0, result, 1, column, rank, 0, MPI_COMM_WORLD,
                        MPI_STATUS_IGNORE),
           MPI_ERR_TYPE);
    MPI_Type_free(&column);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int odd = 0; odd < size; odd += size / 2) {
        disagree(rank == odd, 1);
        disagree(rank == odd, LARGE);
    }
    disagree_on_empty_blocks();
    disagree_with_oneself();
    /* Each waits for the next, so nothing is ever sent. */
    expect("roots", MPI_Bcast(data, 1, MPI_DOUBLE, (rank + 1) % size, MPI_COMM_WORLD),
           MPI_ERR_NOT_SAME);

    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    expect("cancelling", MPI_Cancel(&request), MPI_ERR_INTERN);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return failures != 0;
}
