/* Ranks that disagree. The comments mark the lines that the reports must give. */
#include "expect.h"

#include <time.h>

static int numbers[8], sums[8];

static void operations(void)
{
    if (rank == 0)
        MPI_Barrier(MPI_COMM_WORLD); /* barrier */
    else
        MPI_Bcast(numbers, 1, MPI_INT, 1, MPI_COMM_WORLD); /* bcast */
}

static void roots(void)
{
    MPI_Bcast(numbers, 1, MPI_INT, rank, MPI_COMM_WORLD);
}

static void counts(void)
{
    MPI_Allreduce(numbers, sums, rank + 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void reductions(void)
{
    MPI_Allreduce(numbers, sums, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD);
}

static void collective_types(void)
{
    MPI_Bcast(numbers, 2, rank ? MPI_FLOAT : MPI_INT, 0, MPI_COMM_WORLD);
}

static MPI_Datatype int_then(MPI_Datatype second)
{
    MPI_Datatype type;

    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_INT, second},
                           &type);
    MPI_Type_commit(&type);
    return type;
}

static void message_types(void)
{
    MPI_Datatype type = int_then(MPI_FLOAT);

    if (rank == 0)
        MPI_Send(numbers, 2, type, 1, 0, MPI_COMM_WORLD); /* send */
    MPI_Type_free(&type);
    if (rank == 1)
        MPI_Recv(numbers, 4, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* receive */
}

static void legal(void)
{
    MPI_Datatype two = int_then(MPI_INT);
    MPI_Datatype mixed = int_then(MPI_FLOAT);

    MPI_Bcast(numbers, rank ? 2 : 4, rank ? two : MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Gather(numbers, 1, MPI_2INT, sums, rank ? -1 : 2, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Sendrecv(numbers, 1, MPI_INT, 1 - rank, 0, sums, 3, mixed, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(numbers, 2, mixed, 1 - rank, 0, sums, 16, MPI_PACKED, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&two);
    MPI_Type_free(&mixed);
}

static void ignore_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    (void)code;
}

/* Their objects live to the end, but the program has freed all that it can. */
static void leave_nothing(void)
{
    MPI_Errhandler handler;
    MPI_Datatype real;
    int key;

    MPI_Comm_create_errhandler(ignore_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, numbers);
    MPI_Comm_free_keyval(&key);
    MPI_Type_create_f90_real(6, 30, &real);
    legal();
}

static void leftovers(void)
{
    MPI_Comm copy;
    MPI_Group group;
    MPI_Request request;

    leave_nothing();
    MPI_Comm_dup(MPI_COMM_WORLD, &copy); /* dup */
    if (rank == 0)
        return;
    for (int i = 0; i < 3; i++)
        MPI_Comm_group(copy, &group);                     /* group */
    MPI_Isend(numbers, 2, MPI_INT, 0, 7, copy, &request); /* isend */
}

static void deadlock(void)
{
    int own = 40 + rank;

    numbers[0] = own;
    MPI_Recv(&own, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* stuck */
}

static void overflow(void)
{
    volatile unsigned char *block = malloc(8);

    let_others_run();
    sums[0] = block[rank == 1 ? 8 : 0] = 1; /* overflow */
    free((void *)block);
}

/* For a run in which reading a clock takes a second. */
static void allocations(void)
{
    struct timespec now;

    for (int i = 0; i < 1000; i++) {
        void *volatile block = malloc(50000);

        free(block);
    }
    clock_gettime(CLOCK_MONOTONIC, &now);
    EXPECT(now.tv_sec <= 1);
}

PLAY_ONE_OF(SCENARIO(allocations), SCENARIO(operations), SCENARIO(roots), SCENARIO(counts),
            SCENARIO(reductions), SCENARIO(collective_types), SCENARIO(message_types),
            SCENARIO(legal), SCENARIO(leave_nothing), SCENARIO(leftovers), SCENARIO(deadlock),
            SCENARIO(overflow))
