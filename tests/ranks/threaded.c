/* OpenMP regions, and the program's own threads. */
#include "expect.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

int omp_get_max_threads(void);
int omp_get_thread_num(void);
void omp_set_num_threads(int count);

static int owner;
static atomic_int is_over;
static _Thread_local int mark;

static void per_rank_teams(void)
{
    int marked = 0;

    omp_set_num_threads(rank + 2);
#pragma omp parallel
    mark = rank + 1;
    let_others_run();
#pragma omp parallel reduction(+ : marked)
    marked += mark == rank + 1;
    EXPECT(marked == rank + 2);
}

/* Other ranks run, with their own globals, while this keeps looking at its rank's. */
static void *watch_globals(void *expected)
{
    while (!is_over) {
        char *text = strdup("it takes the allocator's lock");
        EXPECT(*(volatile int *)&owner == (intptr_t)expected);
        free(text);
    }
    return NULL;
}

static void communicate(void)
{
    for (int i = 0; i < 20; i++) {
        let_others_run();
        usleep(100);
    }
    is_over = 1;
}

static void mpi_inside_region(void)
{
    owner = rank;
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() == 0)
        communicate();
    else
        watch_globals((void *)(intptr_t)owner);
}

static void background_thread(void)
{
    pthread_t thread;

    owner = rank;
    pthread_create(&thread, NULL, watch_globals, (void *)(intptr_t)rank);
    communicate();
    pthread_join(thread, NULL);
}

static void mpi_from_other_thread(void)
{
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        MPI_Comm_rank(MPI_COMM_WORLD, &owner);
        EXPECT(owner == rank);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void spread_over_cores(void)
{
    int cores = omp_get_max_threads();

    EXPECT(cores == sysconf(_SC_NPROCESSORS_ONLN) / size);
    smpi_execute_benched(5);
#pragma omp parallel num_threads(4)
    smpi_execute_benched(5);
    EXPECT(fabs(MPI_Wtime() / (5 + 20 / fmin(cores, 4)) - 1) < 0.01);
    EXPECT(fabs((double)clock() / CLOCKS_PER_SEC / 25 - 1) < 0.01);
}

PLAY_ONE_OF(SCENARIO(per_rank_teams), SCENARIO(mpi_inside_region), SCENARIO(background_thread),
            SCENARIO(mpi_from_other_thread), SCENARIO(spread_over_cores))
