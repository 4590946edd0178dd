/* Misuse of MPI that ends the job. misuse.sh checks what it prints. */
#include "expect.h"

#include <unistd.h>

/* Rank 0 fails later than rank 1 prints, though it runs first. */
static void fatal(void)
{
    smpi_execute_benched(2 - rank);
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, 9, 0, MPI_COMM_WORLD);
    printf("rank %d goes on\n", rank);
}

static void abort_256(void)
{
    MPI_Abort(MPI_COMM_WORLD, 256);
}

static void no_finalize(void)
{
    printf("rank %d ends\n", rank);
    exit(0);
}

static void after_finalize(void)
{
    MPI_Finalize();
    MPI_Barrier(MPI_COMM_WORLD);
}

static void finalize_twice(void)
{
    MPI_Finalize();
}

static void lock_never_released(void)
{
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    sleep(rank);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void shared_across_hosts(void)
{
    MPI_Win win = MPI_WIN_NULL;
    void *base = NULL;

    MPI_Win_allocate_shared(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
    MPI_Win_free(&win);
}

PLAY_ONE_OF(SCENARIO(fatal), SCENARIO(abort_256), SCENARIO(no_finalize), SCENARIO(after_finalize),
            SCENARIO(finalize_twice), SCENARIO(lock_never_released), SCENARIO(shared_across_hosts))
