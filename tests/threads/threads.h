/* What the programs of this folder share. */
#ifndef ORRERY_TESTS_THREADS_THREADS_H
#define ORRERY_TESTS_THREADS_THREADS_H

#include "../ranks/expect.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPECT_WITHIN(actual, wanted, share)                                                       \
    expect_within(actual, wanted, share, __FILE__, __LINE__)

/* Waking a thread takes a microsecond, and meeting less. */
#define EXPECT_TIME(wanted) EXPECT_WITHIN(MPI_Wtime(), wanted, 1e-4)

static inline void expect_within(double actual, double wanted, double share, const char *file,
                                 int line)
{
    char claim[64];

    snprintf(claim, sizeof claim, "%.9g is near %.9g", actual, wanted);
    expect_at(fabs(actual - wanted) <= share * wanted, claim, file, line);
}

static inline pthread_t start(void *(*body)(void *), intptr_t argument)
{
    pthread_t thread;

    EXPECT(pthread_create(&thread, NULL, body, (void *)argument) == 0);
    return thread;
}

static inline void *finish(pthread_t thread)
{
    void *result = NULL;

    EXPECT(pthread_join(thread, &result) == 0);
    return result;
}

/* Each gets its number, from 0. */
static inline void in_threads(int count, void *(*body)(void *))
{
    pthread_t threads[count];

    for (int i = 0; i < count; i++)
        threads[i] = start(body, i);
    for (int i = 0; i < count; i++)
        finish(threads[i]);
}

static inline void work(double seconds)
{
    smpi_execute_benched(seconds);
}

/* Of the kernel thread, which runs all the simulated ones. */
static inline double real_cpu_time(void)
{
    struct timespec used;

    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

/* Real work, which makes no call. */
static inline void compute(long steps)
{
    uint64_t state = 1;

    for (long i = 0; i < steps; i++) {
        state = state * 6364136223846793005U + 1;
        __asm__ volatile("" : "+r"(state));
    }
}

#endif
