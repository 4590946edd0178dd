/* Scenarios in which a clock is read around every small piece of work. */
#include "../ranks/expect.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    PIECES = 3000,
    STEPS = 20
};

/* A chain of about a microsecond, whose speed no neighbour changes. */
static __attribute__((noinline)) void do_piece(void)
{
    static volatile double kept = 1;
    double value = kept;

    for (int i = 0; i < 300; i++)
        value = 1 + 1 / value;
    kept = value;
}

static double read_steady_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double read_calendar(void)
{
    static time_t first;
    struct timeval now;

    gettimeofday(&now, NULL);
    first = first ? first : now.tv_sec;
    return (double)(now.tv_sec - first) + (double)now.tv_usec * 1e-6;
}

/* Returns the last reading. */
static double time_pieces(double (*read_clock)(void))
{
    double latest = read_clock();

    for (int i = 0; i < PIECES; i++) {
        do_piece();

        double now = read_clock();
        EXPECT(now >= latest);
        latest = now;
    }
    return latest;
}

static void keeps_order_with(double (*read_clock)(void))
{
    for (int step = 0; step < STEPS; step++) {
        double latest = time_pieces(read_clock);

        MPI_Allreduce(MPI_IN_PLACE, &latest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        EXPECT(read_clock() >= latest);
    }
}

/* No clock goes back, and no message arrives before a date that its sender had read. */
static void keeps_order(void)
{
    read_calendar();
    keeps_order_with(MPI_Wtime);
    keeps_order_with(read_steady_clock);
    keeps_order_with(read_calendar);
}

static double timed_over_plain(void)
{
    double seconds[2] = {0, 0};

    for (int step = 0; step < STEPS; step++) {
        double start = MPI_Wtime();

        for (int i = 0; i < PIECES; i++)
            do_piece();
        let_others_run();

        double middle = MPI_Wtime();
        time_pieces(MPI_Wtime);
        let_others_run();
        seconds[0] += middle - start;
        seconds[1] += MPI_Wtime() - middle;
    }
    MPI_Bcast(seconds, 2, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return seconds[1] / seconds[0];
}

static void adds_up(void)
{
    EXPECT_MEASURED(timed_over_plain, 0.85, 1.15);
}

/* A call of the C library would take the rank to the simulation's thread. */
static long kernel_thread(void)
{
    long result = SYS_gettid;

#ifdef __x86_64__
    __asm__ volatile("syscall" : "+a"(result) : : "rcx", "r11");
#endif
    return result;
}

static void uses_several_threads(void)
{
    long extremes[2] = {0, 0};

    for (int step = 0; extremes[0] == -extremes[1]; step++) {
        EXPECT(step < 1000);
        time_pieces(MPI_Wtime);
        extremes[0] = kernel_thread();
        extremes[1] = -extremes[0];
        MPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    }
}

static __attribute__((noinline)) long thread_after_pieces(int count)
{
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        do_piece();
    return kernel_thread();
}

/* Of the bursts that are long by surprise, the share that run where the rank's usual ones do. */
static double share_beside_data(void)
{
    unsigned seed = 1;
    double counts[2] = {0, 0};

    for (int step = 0; step < PIECES / 10; step++) {
        bool is_surprise = rand_r(&seed) % 12 == 0;

        MPI_Barrier(MPI_COMM_WORLD);
        for (int i = 0; i < 500; i++)
            do_piece();

        long usual = kernel_thread();
        counts[0] += thread_after_pieces(is_surprise ? 30 : 0) == usual && is_surprise;
        counts[1] += is_surprise;
    }

    double share = counts[0] / counts[1];
    MPI_Allreduce(MPI_IN_PLACE, &share, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    return share;
}

static void keeps_to_its_worker(void)
{
    EXPECT_MEASURED(share_beside_data, 0.8, 1.01);
}

/* An hour's turns could not all be run. */
static void still_skips_waits(void)
{
    const double hour = 3600;
    double end = time_pieces(MPI_Wtime) + hour;

    while (MPI_Wtime() < end)
        continue;
    EXPECT(MPI_Wtime() - end < 0.001 * hour);
}

static void has_had_watchdog(void)
{
    alarm(1000);
    keeps_order();
    alarm(0);
    uses_several_threads();
}

static int pipe_ends[2];

static void *await_date(void *unused)
{
    double sent = 0;

    EXPECT(read(pipe_ends[0], &sent, sizeof sent) == sizeof sent);
    EXPECT(read_steady_clock() >= sent);
    return unused;
}

/* Runtimes such as Guile's keep a thread blocked on a pipe. */
static void has_idle_helper(void)
{
    pthread_t helper;

    EXPECT(pipe(pipe_ends) == 0 && pthread_create(&helper, NULL, await_date, NULL) == 0);
    keeps_order();
    adds_up();

    double now = time_pieces(read_steady_clock);
    EXPECT(write(pipe_ends[1], &now, sizeof now) == sizeof now);
    EXPECT(pthread_join(helper, NULL) == 0);
}

PLAY_ONE_OF(SCENARIO(has_had_watchdog), SCENARIO(has_idle_helper), SCENARIO(keeps_order),
            SCENARIO(adds_up), SCENARIO(uses_several_threads), SCENARIO(keeps_to_its_worker),
            SCENARIO(still_skips_waits))
