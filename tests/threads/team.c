/* Hand-worked times of OpenMP teams. */
#include "threads.h"

int omp_get_max_threads(void);
int omp_get_thread_num(void);

/* Of 32 equal parts, on the rank's cores. */
static double rounds(void)
{
    return 32.0 / fmin((double)sysconf(_SC_NPROCESSORS_ONLN), 32);
}

static void equal_parts(void)
{
#pragma omp parallel num_threads(32)
    work(1);
    EXPECT_WITHIN(MPI_Wtime(), rounds(), 1e-3);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 32; i++)
        work(1);
    EXPECT_WITHIN(MPI_Wtime(), 2 * rounds(), 1e-3);
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 32; i++) {
#pragma omp task
        work(1);
    }
    EXPECT_WITHIN(MPI_Wtime(), 3 * rounds(), 0.05);
}

/* On four cores. */
static void unequal_parts(void)
{
    int turns = 0;

    /* One thread takes the long part, and the other three the twelve short ones. */
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 13; i++)
        work(i == 0 ? 4 : 1);
    EXPECT_WITHIN(MPI_Wtime(), 4, 1e-3);
#pragma omp parallel
    {
        work(1 + omp_get_thread_num());
#pragma omp barrier
        EXPECT_WITHIN(MPI_Wtime(), 8, 1e-3);
        work(4 - omp_get_thread_num());
    }
    EXPECT_WITHIN(MPI_Wtime(), 12, 1e-3);
#pragma omp parallel
#pragma omp critical
    {
        work(1);
        turns++;
    }
    EXPECT(turns == 4);
    EXPECT_WITHIN(MPI_Wtime(), 16, 0.01);
}

/* A task, then three side by side, then one. */
static void dependent_tasks(void)
{
    static int parts[3];

#pragma omp parallel
#pragma omp single
    {
#pragma omp task depend(out : parts[0], parts[1], parts[2])
        work(1);
        for (int i = 0; i < 3; i++) {
#pragma omp task depend(inout : parts[i])
            {
                work(1);
                parts[i] = 1;
            }
        }
#pragma omp task depend(in : parts[0], parts[1], parts[2])
        work(parts[0] + parts[1] + parts[2]);
    }
    EXPECT_WITHIN(MPI_Wtime(), 5, 0.05);
}

static void every_thread_sends(void)
{
    int sum = 0;

#pragma omp parallel reduction(+ : sum)
    {
        int own = omp_get_thread_num();
        int other = -1;

        work(1 + own);
        MPI_Sendrecv(&own, 1, MPI_INT, 1 - rank, own, &other, 1, MPI_INT, 1 - rank, own,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        sum += other;
    }
    EXPECT(sum == 6);
    EXPECT_WITHIN(MPI_Wtime(), 4, 1e-3);
}

/* The prediction, over a thread's share of the CPU time that the work has really taken. */
static double time_measured_parts(void)
{
    double start = MPI_Wtime();
    double cpu_start = real_cpu_time();
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 3200; i++)
        compute(30000);
    return (MPI_Wtime() - start) * omp_get_max_threads() / (real_cpu_time() - cpu_start);
}

static void measured_parts(void)
{
#pragma omp parallel
    work(0);
    EXPECT_MEASURED(time_measured_parts, 0.5, 1.5);
}

PLAY_ONE_OF(SCENARIO(equal_parts), SCENARIO(unequal_parts), SCENARIO(dependent_tasks),
            SCENARIO(every_thread_sends), SCENARIO(measured_parts))
