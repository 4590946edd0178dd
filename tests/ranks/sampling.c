/* Sampled blocks. Their work is charged by hand, in seconds, so that every figure is exact. */
#include "expect.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int runs;

static void work(double seconds)
{
    runs++;
    smpi_execute_benched(seconds);
}

/* Checks what has happened since the last check. */
#define EXPECT_SPENT(wanted_runs, seconds)                                                         \
    expect_at(has_spent(wanted_runs, seconds), "spent", __FILE__, __LINE__)

static int has_spent(int wanted_runs, double seconds)
{
    static double since;
    int holds = runs == wanted_runs && fabs(MPI_Wtime() - since - seconds) < 1e-6;

    since = MPI_Wtime();
    runs = 0;
    return holds;
}

static void stopping_rule(void)
{
    smpi_bench_end();
    SMPI_SAMPLE_LOCAL(int i = 0, i < 100, i++, 3, -1) work(1 + i);
    EXPECT_SPENT(3, 200);
    SMPI_SAMPLE_LOCAL(int i = 0, i < 10, i++, 50, 0.01) work(1);
    EXPECT_SPENT(2, 10);
    SMPI_SAMPLE_LOCAL(int i = 0, i < 100, i++, 5, 0) work(1);
    EXPECT_SPENT(5, 100);
    SMPI_SAMPLE_LOCAL(int i = 0, i < 100, i++, 0, 0) work(1);
    EXPECT_SPENT(100, 100);
    /* For 3, 1, 3, 1... the relative error is 0.35, 0.23, 0.25, 0.199. The mean is then 2.2. */
    SMPI_SAMPLE_LOCAL(int i = 0, i < 15, i++, 0, 0.2) work(i % 2 ? 1 : 3);
    EXPECT_SPENT(5, 33);

    for (int i = 0; i < 10; i++)
        SMPI_SAMPLE_LOCAL(2, -1)
        {
            work(1 + i);
            sleep(1);
        }
    EXPECT_SPENT(2, 25);
}

/* Each takes the share of the loop that is done. */
static double steady(double x)
{
    return 1 + 0 * x;
}

static double falling(double x)
{
    return 1 - x;
}

static double falling_square(double x)
{
    return (1 - x) * (1 - x);
}

static double rising(double x)
{
    return 0.1 + x;
}

static double late_step(double x)
{
    return x < 0.7 ? 1 : 4;
}

static double wave(double x)
{
    return 2 + cos(20 * x);
}

static void expect_followed(double (*cost)(double), int visits, int most_runs)
{
    static double since;
    double whole = 0;
    double charged = MPI_Wtime() - since;

    for (int i = 0; i < visits; i++)
        whole += cost((double)i / visits);
    EXPECT(fabs(charged / whole - 1) < 0.05 && runs <= most_runs);
    since += charged;
    runs = 0;
}

static void drift(void)
{
    static double (*const costs[])(double) = {steady, falling,   falling_square,
                                              rising, late_step, wave};
    char tag[32];

    smpi_bench_end();
    for (int visits = 500; visits <= 50000; visits *= 10) {
        int most_runs = visits < 10000 ? visits / 10 : visits / 200;
        for (size_t which = 0; which < sizeof costs / sizeof *costs; which++) {
            double (*cost)(double) = costs[which];
            sprintf(tag, "%d %zu", visits, which);
            for (int i = 0; i < visits; i++)
                SMPI_SAMPLE_LOCAL_TAG(10, 0.05, tag) work(cost((double)i / visits));
            expect_followed(cost, visits, most_runs);
            /* One rank runs through this loop before the next starts it. */
            SMPI_SAMPLE_GLOBAL_TAG(int i = 0, i < visits, i++, 10, 0.05, tag)
            work(cost((double)i / visits));
            expect_followed(cost, visits, most_runs);
        }
    }
}

static void places(void)
{
    int all_runs = 0;

    smpi_bench_end();
    for (int visit = 0; visit < 4; visit++) {
        const char *tag = visit % 2 ? "odd" : "even";
        SMPI_SAMPLE_LOCAL_TAG(int i = 0, i < 10, i++, 3, -1, tag) work(visit % 2 ? 1 : 2);
    }
    EXPECT_SPENT(6, 60);
    SMPI_SAMPLE_GLOBAL(int i = 0, i < 10, i++, 12, -1) work(1);
    int own_runs = runs;
    EXPECT_SPENT(own_runs, 10);
    MPI_Allreduce(&own_runs, &all_runs, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(all_runs == 12);
}

static int leave_by_return(void)
{
    SMPI_SAMPLE_LOCAL(2, -1)
    {
        work(1);
        return 1;
    }
    return 0;
}

static void control_flow(void)
{
    int i = 0;

    smpi_bench_end();
    SMPI_SAMPLE_LOCAL(i = 0, i < 10, i++, 5, -1)
    {
        work(1);
        if (i == 2)
            break;
    }
    EXPECT(i == 2);
    EXPECT_SPENT(3, 3);

    SMPI_SAMPLE_LOCAL(i = 0, i < 10, i++, 4, -1)
    {
        if (i % 2)
            continue;
        work(2);
    }
    EXPECT(i == 10);
    EXPECT_SPENT(2, 10);

    EXPECT(leave_by_return() + leave_by_return() + leave_by_return() == 2);
    EXPECT_SPENT(2, 3);

    if (rank < 0)
        SMPI_SAMPLE_LOCAL(1, -1) work(1);
    else
        work(7);
    EXPECT_SPENT(1, 7);

    SMPI_SAMPLE_LOCAL(i = 0, i < 10, i++, 2, -1)
    SMPI_SAMPLE_LOCAL(int j = 0, j < 5, j++, 3, -1) work(1);
    EXPECT_SPENT(3, 50);
}

static double real_cpu_time(void)
{
    struct timespec reading;

    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &reading);
    return (double)reading.tv_sec + 1e-9 * (double)reading.tv_nsec;
}

/* Takes the same CPU time whatever the machine's speed and load. */
static void spin(void)
{
    double start = real_cpu_time();

    runs++;
    while (real_cpu_time() - start < 0.02)
        continue;
}

/* Each call starts afresh. */
static double time_sampled_spins(int visits, int samples)
{
    static int calls;
    char tag[16];
    double start = MPI_Wtime();

    snprintf(tag, sizeof tag, "%d", calls++);
    runs = 0;
    SMPI_SAMPLE_LOCAL_TAG(int i = 0, i < visits, i++, samples, -1, tag) spin();
    EXPECT(runs == samples);
    return MPI_Wtime() - start;
}

static double time_thousand_spins(void)
{
    return time_sampled_spins(1000, 3);
}

/* Sampling is a request to measure, which holds with smpi/simulate-computation:no. */
static void really_measured(void)
{
    EXPECT_MEASURED(time_thousand_spins, 0.9 * 1000 * 0.02, 1.1 * 1000 * 0.02);
}

static double sampled_over_whole(void)
{
    double start = MPI_Wtime();

    for (int i = 0; i < 6; i++)
        spin();

    double whole = MPI_Wtime() - start;
    return time_sampled_spins(6, 2) / whole;
}

static void like_unsampled(void)
{
    EXPECT_MEASURED(sampled_over_whole, 0.9, 1.1);
}

static void forbidden_call(void)
{
    SMPI_SAMPLE_GLOBAL(2, -1) /* forbidden */
    MPI_Barrier(MPI_COMM_WORLD);
}

PLAY_ONE_OF(SCENARIO(stopping_rule), SCENARIO(drift), SCENARIO(places), SCENARIO(control_flow),
            SCENARIO(really_measured), SCENARIO(like_unsampled), SCENARIO(forbidden_call))
