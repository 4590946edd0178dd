/*
 * Loops that poll. Each look costs 100 ns, and a reading of a clock 10 ns. The long waits would
 * take hours if all their turns were run.
 * Ranks: 2
 * Options: --cfg=network/model:ideal --cfg=smpi/simulate-computation:no
 * Not portable: it checks simulated times.
 */
#include "../ranks/expect.h"

#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    REQUESTS = 3,
    LOOKS = 200000
};

static const double LOOK = 100e-9;
static const double READING = 10e-9;
static const double NAP_SHARE = 2.5e-4;

static double long_wait = 10000;
static double start;
static MPI_Request requests[REQUESTS];

static void line_up(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    start = MPI_Wtime();
}

static void expect_end(double least, double most)
{
    /* Dates of hours are rounded to picoseconds, at each of many turns. */
    double rounding = 1e-9 + 1e-10 * start;
    double seconds = MPI_Wtime() - start;

    if (seconds < least - rounding || seconds > most + 2 * READING + rounding)
        fprintf(stderr, "%.12g s is not from %.12g to %.12g\n", seconds, least, most);
    EXPECT(seconds >= least - rounding && seconds <= most + 2 * READING + rounding);
}

/* Its flag lies where the frames of a clock's reading do. */
static __attribute__((noinline)) bool probes(void)
{
    int flag = 0;

    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
    return flag;
}

static void send_after(double seconds)
{
    smpi_execute_benched(seconds);
    MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

static void receive(void)
{
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void wait_by_probe(void)
{
    while (!probes())
        sched_yield();
    receive();
}

static void wait_by_testall(void)
{
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]);
    for (int flag = 0; !flag;)
        MPI_Testall(REQUESTS, requests, &flag, MPI_STATUSES_IGNORE);
}

/* The first request is null, and the last never completes. */
static void wait_by_each_in_turn(void)
{
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Irecv(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[2]);
    for (int i = 0, flag = 0; requests[1] != MPI_REQUEST_NULL; i = (i + 1) % REQUESTS)
        MPI_Test(&requests[i], &flag, MPI_STATUS_IGNORE);
    MPI_Cancel(&requests[2]);
    MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
}

static void wait_with_a_distant_timeout(void)
{
    while (!probes() && MPI_Wtime() < start + 2 * long_wait)
        continue;
    receive();
}

static void a_wait_ends_on_time(void (*wait)(void), double seconds)
{
    line_up();
    if (rank == 0) {
        send_after(seconds);
    } else {
        wait();
        expect_end(seconds, seconds + 4 * LOOK);
    }
}

/* The count is wherever the compiler cannot hide it. */
static void a_count_of_looks_matches_the_wait(volatile long *count)
{
    *count = 0;
    line_up();
    if (rank == 0) {
        send_after((LOOKS + 0.5) * LOOK);
        return;
    }
    while (!probes())
        ++*count;
    receive();
    EXPECT(*count == LOOKS);
}

static void a_loop_that_gives_up_pays_for_its_looks(void)
{
    line_up();
    for (int i = 0; i < LOOKS; i++)
        EXPECT(!probes());
    expect_end(LOOKS * LOOK, LOOKS * LOOK);

    line_up();
    for (int i = 0; i < LOOKS; i++)
        MPI_Wtime();
    expect_end(LOOKS * READING, LOOKS * READING);
}

static void a_loop_that_works_pays_for_its_work(void)
{
    line_up();
    for (int i = 0; i < LOOKS; i++) {
        smpi_execute_benched(LOOK);
        EXPECT(!probes());
    }
    expect_end(2 * LOOKS * LOOK, 2 * LOOKS * LOOK);
}

static double by_calendar(void)
{
    struct timeval now;

    gettimeofday(&now, NULL);
    return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}

static double by_cpu(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static __attribute__((noinline)) void pass(double (*now)(void), double seconds, bool polls)
{
    double deadline = now() + seconds;

    while (now() < deadline)
        EXPECT(!(polls && probes()));
}

/* The short ones are made by the same code as the long one before them. */
static void a_timeout_ends_on_time(double (*now)(void), bool polls)
{
    const double resolution = 2e-6;

    line_up();
    pass(now, long_wait / 100, polls);
    expect_end(long_wait / 100 - resolution, long_wait / 100 * (1 + 2 * NAP_SHARE));
    line_up();
    for (int i = 0; i < 10; i++)
        pass(now, 1e-3, polls);
    expect_end(10 * (1e-3 - resolution), 10 * (1e-3 + resolution));
}

static volatile sig_atomic_t has_rung;

static void ring(int number)
{
    has_rung = number;
}

static void an_alarm_ends_a_wait(void)
{
    const struct itimerval timer = {
        .it_value = {(time_t)long_wait, (suseconds_t)(1e6 * fmod(long_wait, 1))}};

    signal(SIGALRM, ring);
    line_up();
    setitimer(ITIMER_REAL, &timer, NULL);
    while (!has_rung)
        probes();
    expect_end(long_wait, long_wait + 2 * LOOK);
}

/* As ranks that share memory by themselves, and keep MPI going while they wait. */
static void a_store_to_shared_memory_ends_a_wait(void)
{
    FILE *file = fopen("flag", "a+");
    EXPECT(file && ftruncate(fileno(file), sizeof(int)) == 0);
    volatile int *flag =
        mmap(NULL, sizeof *flag, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);

    *flag = 0;
    line_up();
    if (rank == 0) {
        smpi_execute_benched(long_wait / 100);
        probes();
        *flag = 1;
    }
    while (!*flag)
        probes();
    expect_end(long_wait / 100, long_wait / 100 * (1 + NAP_SHARE) + 2 * LOOK);
    fclose(file);
}

/* Each wait is in the same state as the first, long one. */
static void a_reused_flag_is_seen_on_time(void)
{
    volatile int *flag = NULL;
    MPI_Win win = MPI_WIN_NULL;
    MPI_Aint bytes = 0;
    int unit = 0;

    MPI_Win_allocate_shared(sizeof *flag, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flag, &win);
    MPI_Win_shared_query(win, 1, &bytes, &unit, &flag);
    *flag = 0;
    line_up();
    for (int i = 0; i <= 100; i++) {
        if (rank == 0) {
            smpi_execute_benched(i == 0 ? 0.1 : 1e-5);
            MPI_Win_sync(win);
            *flag = 1;
        }
        while (*flag != rank)
            MPI_Win_sync(win);
        if (rank == 1)
            *flag = 0;
    }
    expect_end(0.1 + 99e-5, 0.1 * (1 + NAP_SHARE) + 100 * (1e-5 + LOOK));
    MPI_Win_free(&win);
}

int main(void)
{
    static long in_globals;
    long on_stack = 0;
    long *in_heap = malloc(sizeof *in_heap);

    join();
    if (getenv("ORRERY_RUNS_EVERY_TURN"))
        long_wait = 0.125;
    for (int i = 0; i < REQUESTS; i++)
        requests[i] = MPI_REQUEST_NULL;

    a_loop_that_gives_up_pays_for_its_looks();
    a_loop_that_works_pays_for_its_work();
    a_wait_ends_on_time(wait_by_probe, 1e-3);
    a_count_of_looks_matches_the_wait(&in_globals);
    a_count_of_looks_matches_the_wait(&on_stack);
    a_count_of_looks_matches_the_wait(in_heap);
    a_timeout_ends_on_time(MPI_Wtime, false);
    a_timeout_ends_on_time(MPI_Wtime, true);
    a_timeout_ends_on_time(by_calendar, false);
    a_timeout_ends_on_time(by_cpu, false);
    a_store_to_shared_memory_ends_a_wait();
    a_wait_ends_on_time(wait_by_probe, long_wait);
    a_wait_ends_on_time(wait_by_testall, long_wait);
    a_wait_ends_on_time(wait_by_each_in_turn, long_wait);
    a_wait_ends_on_time(wait_with_a_distant_timeout, long_wait);
    an_alarm_ends_a_wait();
    a_reused_flag_is_seen_on_time();
    free(in_heap);
    return MPI_Finalize();
}
