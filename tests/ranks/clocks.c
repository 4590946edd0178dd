/* Clocks, sleeps and computation, on hosts of 1 Gflop/s. */
#include "expect.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static double seconds_of(struct timespec reading)
{
    return (double)reading.tv_sec + 1e-9 * (double)reading.tv_nsec;
}

static double read_clock(clockid_t id)
{
    struct timespec reading;

    clock_gettime(id, &reading);
    return seconds_of(reading);
}

static double real_clock(clockid_t id)
{
    struct timespec reading;

    syscall(SYS_clock_gettime, id, &reading);
    return seconds_of(reading);
}

static void sleeps(void)
{
    const struct timespec invalid = {0, 1000000000};
    struct timespec date;
    struct timeval day;

    sleep(1000 + rank);
    usleep(250000);
    nanosleep(&(struct timespec){0, 500000000}, NULL);
    EXPECT(nanosleep(&invalid, NULL) == -1 && errno == EINVAL);
    EXPECT_NEAR(MPI_Wtime(), 1000.75 + rank);
    EXPECT_NEAR(read_clock(CLOCK_MONOTONIC), 1000.75 + rank);

    timespec_get(&date, TIME_UTC);
    date.tv_sec += 2;
    EXPECT(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &date, NULL) == 0);
    gettimeofday(&day, NULL);
    EXPECT(day.tv_sec == 946684800 + 1002 + rank && day.tv_usec == 750000);
    EXPECT(time(NULL) == day.tv_sec);
    EXPECT(clock() == 0);
}

static void real_date(void)
{
    EXPECT(fabs((double)time(NULL) - real_clock(CLOCK_REALTIME)) < 120);
}

static void *read_in_thread(void *reading)
{
    *(double *)reading = read_clock(CLOCK_REALTIME);
    return NULL;
}

static void other_thread(void)
{
    pthread_t thread;
    double reading = 0;

    sleep(1000);
    double before = read_clock(CLOCK_REALTIME);
    pthread_create(&thread, NULL, read_in_thread, &reading);
    pthread_join(thread, NULL);
    EXPECT(reading >= before && reading < before + 1);
}

/* With smpi/host-speed:3Gf. */
static void charges(void)
{
    smpi_execute_flops(2e9);
    EXPECT_NEAR(MPI_Wtime(), 2);
    smpi_execute(1);
    EXPECT_NEAR(MPI_Wtime(), 5);
    smpi_execute_benched(1);
    EXPECT_NEAR(MPI_Wtime(), 6);
    SMPI_SAMPLE_FLOPS(1e9) abort();
    SMPI_SAMPLE_DELAY(1) abort();
    sleep(5);
    EXPECT_NEAR(MPI_Wtime(), 15);
    EXPECT_NEAR(read_clock(CLOCK_PROCESS_CPUTIME_ID), 10);
}

static void shared_core(void)
{
    smpi_execute_flops(1e9);
    EXPECT_NEAR(MPI_Wtime(), size);
    EXPECT(clock() == CLOCKS_PER_SEC);
}

/* Returns the CPU time that it really took. */
static double spin(void)
{
    double start = real_clock(CLOCK_THREAD_CPUTIME_ID);

    while (real_clock(CLOCK_THREAD_CPUTIME_ID) - start < 0.05)
        continue;
    return real_clock(CLOCK_THREAD_CPUTIME_ID) - start;
}

/* With smpi/host-speed:3Gf. Both sides come from the CPU clock, whatever the machine's load. */
static double time_spin(void)
{
    double start = MPI_Wtime();
    double spent = spin();

    syscall(SYS_nanosleep, &(struct timespec){0, 100000000}, NULL);
    smpi_bench_end();
    spin();
    smpi_bench_begin();
    return (MPI_Wtime() - start) / (3 * spent);
}

static void measured(void)
{
    EXPECT_MEASURED(time_spin, 0.75, 1.25);
}

PLAY_ONE_OF(SCENARIO(sleeps), SCENARIO(real_date), SCENARIO(other_thread), SCENARIO(charges),
            SCENARIO(shared_core), SCENARIO(measured))
