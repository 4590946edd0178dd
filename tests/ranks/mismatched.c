/* Ranks that disagree. The comments mark the lines that the reports must give. */
#include "expect.h"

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

static void deadlock(void)
{
    int own = 40 + rank;

    numbers[0] = own;
    MPI_Recv(&own, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* stuck */
}

static void overflow(void)
{
    volatile char *block = malloc(8);

    let_others_run();
    sums[0] = block[rank == 1 ? 8 : 0] = 1; /* overflow */
    free((void *)block);
}

PLAY_ONE_OF(SCENARIO(operations), SCENARIO(roots), SCENARIO(counts), SCENARIO(reductions),
            SCENARIO(collective_types), SCENARIO(message_types), SCENARIO(legal),
            SCENARIO(deadlock), SCENARIO(overflow))
