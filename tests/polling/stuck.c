/* Ranks that poll for a message that nobody sends, or that comes late. */
#include "../ranks/expect.h"

#include <unistd.h>

enum {
    PATIENCE = 6000000
};

static int probes(void)
{
    int flag = 0;

    MPI_Iprobe(MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE); /* probe */
    return flag;
}

static void for_ever(void)
{
    MPI_Request request = MPI_REQUEST_NULL;

    while (rank > 0 && !probes())
        continue;
    MPI_Irecv(NULL, 0, MPI_INT, 1, 3, MPI_COMM_WORLD, &request);
    for (int flag = 0; !flag;)
        MPI_Test(&request, &flag, MPI_STATUS_IGNORE); /* test */
}

static void gives_up(void)
{
    for (int i = 0; rank == 0 && i < PATIENCE; i++)
        EXPECT(!probes());
    MPI_Barrier(MPI_COMM_WORLD); /* barrier */
}

static void gives_up_between_sleeps(void)
{
    for (int i = 0; rank == 0 && i < PATIENCE && !probes(); i++)
        usleep(1000);
}

/* As long a loop, but another rank is at work meanwhile. */
static void awaits_work(void)
{
    long looks = 0;

    if (rank == 1) {
        smpi_execute_benched(1e-7 * PATIENCE);
        MPI_Send(NULL, 0, MPI_INT, 0, 7, MPI_COMM_WORLD);
        return;
    }
    while (!probes())
        looks++;
    MPI_Recv(NULL, 0, MPI_INT, 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT(labs(looks - PATIENCE) < 2);
}

static void works(void)
{
    for (int i = 0; i < PATIENCE && !probes(); i++)
        smpi_execute_benched(1e-5);
}

/* Rank 0 has half of the core for as long as rank 1 spins on it. */
static void shares_a_core(void)
{
    if (rank == 0) {
        smpi_execute_benched(0.05);
        EXPECT(fabs(MPI_Wtime() - 0.1) < 1e-5);
        MPI_Send(NULL, 0, MPI_INT, 1, 7, MPI_COMM_WORLD);
        return;
    }
    while (!probes())
        continue;
    MPI_Recv(NULL, 0, MPI_INT, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void spins_on_memory(void)
{
    volatile int *flag = NULL;
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_allocate_shared(sizeof *flag, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flag, &win);
    for (*flag = 0; !*flag;)
        continue;
}

PLAY_ONE_OF(SCENARIO(spins_on_memory), SCENARIO(for_ever), SCENARIO(gives_up),
            SCENARIO(gives_up_between_sleeps), SCENARIO(awaits_work), SCENARIO(works),
            SCENARIO(shares_a_core))
