/* Locks, timers and children of the threads that a rank starts; and timers of CPU time. */
#include "expect.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static int file;
static volatile sig_atomic_t rings;

static int open_lock(void)
{
    return open("lock", O_CREAT | O_RDWR, 0600);
}

static void in_thread(void *(*body)(void *))
{
    pthread_t thread;

    EXPECT(pthread_create(&thread, NULL, body, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static void *take_lock(void *unused)
{
    EXPECT(lockf(file, F_TEST, 0) == (rank == 0 ? 0 : -1));
    EXPECT(lockf(file, F_LOCK, 0) == 0);
    return unused;
}

static void *close_lock(void *unused)
{
    EXPECT(close(file) == 0);
    return unused;
}

/* Each has the lock for a second. It is the process's, so its main thread has it too. */
static void locks_in_turns(void)
{
    file = open_lock();
    usleep(1000 * rank);
    in_thread(take_lock);
    EXPECT(fabs(MPI_Wtime() - rank) < 1e-4); /* each join has taken a microsecond */
    EXPECT(lockf(file, F_TLOCK, 0) == 0);
    sleep(1);
    in_thread(close_lock);
}

static void *count_under_lock(void *count)
{
    int own = open_lock();

    for (int i = 0; i < 5; i++) {
        EXPECT(flock(own, LOCK_EX) == 0);
        int before = *(volatile int *)count;
        usleep(200);
        *(volatile int *)count = before + 1;
        EXPECT(flock(own, LOCK_UN) == 0);
    }
    return NULL;
}

static void locks_between_threads(void)
{
    pthread_t threads[2];
    int count = 0;

    for (int i = 0; i < 2; i++)
        EXPECT(pthread_create(&threads[i], NULL, count_under_lock, &count) == 0);
    count_under_lock(&count);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    EXPECT(count == 15);
}

static void ring(int number)
{
    (void)number;
    rings++;
}

static void *set_alarm(void *unused)
{
    EXPECT(alarm(100 + rank) == 0);
    return unused;
}

static void alarm_of_thread(void)
{
    signal(SIGALRM, ring);
    in_thread(set_alarm);
    pause();
    EXPECT(rings == 1);
    EXPECT_NEAR(MPI_Wtime(), 100 + rank);
}

/* Neither a sleep nor another rank's work counts. */
static void timer_of_computation(void)
{
    struct itimerval timer = {.it_value = {2}};

    signal(SIGPROF, ring);
    EXPECT(setitimer(ITIMER_PROF, &timer, NULL) == 0);
    sleep(10);
    smpi_execute_benched(1.5);
    let_others_run();
    EXPECT(getitimer(ITIMER_PROF, &timer) == 0 && rings == 0);
    EXPECT(timer.it_value.tv_sec == 0 && labs(timer.it_value.tv_usec - 500000) < 2);
    smpi_execute_benched(0.49);
    while (!rings)
        continue;
    EXPECT_NEAR((double)clock() / CLOCKS_PER_SEC, 2);
}

static void notify(union sigval value)
{
    (void)value;
}

static void real_timers(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = notify};
    timer_t timer;

    EXPECT(timerfd_create(CLOCK_MONOTONIC, 0) == -1 && errno == ENOTSUP);
    EXPECT(timer_create(CLOCK_MONOTONIC, &event, &timer) == -1 && errno == ENOTSUP);
}

static void *run_command(void *unused)
{
    EXPECT(system("true") == 0); /* NOLINT(cert-env33-c) */
    return unused;
}

static void child_of_thread(void)
{
    in_thread(run_command);
}

PLAY_ONE_OF(SCENARIO(locks_in_turns), SCENARIO(locks_between_threads), SCENARIO(alarm_of_thread),
            SCENARIO(timer_of_computation), SCENARIO(real_timers), SCENARIO(child_of_thread))
