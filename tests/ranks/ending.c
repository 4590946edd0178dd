/* The ways in which a rank can end, or fail to. */
#include "expect.h"

#include <err.h>
#include <sys/wait.h>
#include <unistd.h>

static int is_talkative;

static void first_handler(void)
{
    printf("first %d\n", rank);
}

static void second_handler(int status, void *text)
{
    printf("%s %d status %d\n", (const char *)text, rank, status);
}

__attribute__((destructor)) static void destructor(void)
{
    if (is_talkative)
        printf("destructor %d\n", rank);
}

static void handlers(void)
{
    is_talkative = 1;
    atexit(first_handler);
    on_exit(second_handler, "second");
    at_quick_exit(first_handler);
    MPI_Finalize();
    sleep(rank);
    if (rank == 1)
        _exit(0);
    if (rank == 2)
        quick_exit(0);
    if (rank == 3)
        errx(7, "from the C library");
    exit(rank);
}

static void finalize(void)
{
    let_others_run();
    MPI_Finalize();
}

static void mpi_in_handler(void)
{
    atexit(finalize);
    exit(0);
}

static void children(void)
{
    int status = 0;

    printf("rank %d\n", rank);
    if (fork() == 0)
        exit(20 + rank);
    EXPECT(wait(&status) > 0 && WEXITSTATUS(status) == 20 + rank);
    sleep(1);
}

static void abandoned(void)
{
    if (rank == 1)
        exit(3);
    let_others_run();
}

static void abandoned_while_polling(void)
{
    int has_come = 0;

    if (rank == 1)
        exit(3);
    while (!has_come)
        MPI_Iprobe(1, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
}

static void aborted(void)
{
    if (rank == 1)
        MPI_Abort(MPI_COMM_WORLD, 42); /* aborted */
    let_others_run();
}

static void ring(void)
{
    MPI_Ssend(NULL, 0, MPI_INT, (rank + 1) % size, 7, MPI_COMM_WORLD); /* ring */
}

static void pairs(void)
{
    MPI_Ssend(NULL, 0, MPI_INT, rank ^ 1, rank, MPI_COMM_WORLD);
}

static void two_places(void)
{
    if (rank == 0)
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* any */
    EXPECT(rank != 0);
    if (rank != 3)
        MPI_Recv(NULL, 0, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* zero */
    EXPECT(rank == 3);
}

static void crash(void)
{
    int *volatile nowhere = (int *)8;

    if (rank == 2)
        *nowhere = 1; /* crash */
    let_others_run();
}

static void assertion(void)
{
    if (rank == 1)
        abort(); /* assertion */
    let_others_run();
}

static int descend(volatile int depth)
{
    volatile int rest = depth < 0 ? 0 : descend(depth + 1);

    return rest + 1;
}

static void overflow(void)
{
    if (rank == 1)
        descend(0);
    let_others_run();
}

PLAY_ONE_OF(SCENARIO(handlers), SCENARIO(mpi_in_handler), SCENARIO(children), SCENARIO(abandoned),
            SCENARIO(abandoned_while_polling), SCENARIO(aborted), SCENARIO(ring), SCENARIO(pairs),
            SCENARIO(two_places), SCENARIO(crash), SCENARIO(assertion), SCENARIO(overflow))
