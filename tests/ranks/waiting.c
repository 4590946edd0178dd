/* Signals, alarms and timeouts, all in simulated time. */
#include "expect.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t caught;

static void count_signal(int number)
{
    (void)number;
    caught++;
}

static void dispositions(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    usleep(1000 * rank);
    EXPECT(signal(SIGUSR1, rank == 0 ? SIG_IGN : count_signal) == SIG_DFL);
    EXPECT(signal(SIGSEGV, SIG_DFL) == SIG_DFL);
    if (rank == 2)
        sigprocmask(SIG_BLOCK, &set, NULL);
    let_others_run();
    kill(getpid(), SIGUSR1);
    let_others_run();
    EXPECT(caught == (rank == 1));
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    EXPECT(caught == (rank > 0));
}

static void signal_between_ranks(void)
{
    int pid = getpid();

    signal(SIGUSR2, count_signal);
    MPI_Bcast(&pid, 1, MPI_INT, 1, MPI_COMM_WORLD);
    if (rank == 1) {
        EXPECT(pause() == -1 && errno == EINTR && caught == 1);
        EXPECT(fabs(MPI_Wtime() - 7) < 0.01);
    } else if (rank == 0) {
        sleep(7);
        EXPECT(kill(pid, SIGUSR2) == 0 && caught == 0);
    }
}

static void signal_in_sleep(void)
{
    int pid = getpid();

    signal(SIGUSR2, count_signal);
    MPI_Bcast(&pid, 1, MPI_INT, 1, MPI_COMM_WORLD);
    if (rank == 1) {
        EXPECT(sleep(100) > 0 && caught == 1);
        EXPECT(fabs(MPI_Wtime() - 7) < 0.01);
    } else if (rank == 0) {
        sleep(7);
        kill(pid, SIGUSR2);
    }
}

static void alarms(void)
{
    signal(SIGALRM, count_signal);
    alarm(100);
    EXPECT(alarm(rank + 2) == 100);
    EXPECT(sleep(10) == (unsigned)(8 - rank) && caught == 1);
    EXPECT_NEAR(MPI_Wtime(), rank + 2);
    ualarm(20000, 0);
    while (caught < 2)
        continue;
    EXPECT_NEAR(MPI_Wtime(), rank + 2.02);
}

/* The loop runs ahead of the other ranks, but not of its alarm. */
static void alarm_among_readings(void)
{
    signal(SIGALRM, count_signal);
    alarm(rank + 3);
    while (!caught) {
        smpi_execute_benched(0.01);
        MPI_Wtime();
    }
    EXPECT(fabs(MPI_Wtime() - (rank + 3)) < 0.011);
}

static void posix_timers(void)
{
    struct sigevent event = {.sigev_signo = SIGUSR1, .sigev_value.sival_int = 40 + rank};
    struct itimerspec setting = {.it_interval = {100, 0}, .it_value = {rank + 1, 0}};
    siginfo_t cause;
    sigset_t set;
    timer_t timer;

    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    EXPECT(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    EXPECT(timer_settime(timer, 0, &setting, NULL) == 0);
    for (int period = 0; period < 2; period++) {
        EXPECT(sigwaitinfo(&set, &cause) == SIGUSR1 && cause.si_value.sival_int == 40 + rank);
        EXPECT_NEAR(MPI_Wtime(), rank + 1 + 100 * period);
    }
    usleep(500000);
    EXPECT(timer_gettime(timer, &setting) == 0 && setting.it_value.tv_sec == 99);
    EXPECT(timer_delete(timer) == 0);
}

static void watchdog(void)
{
    if (rank == 1)
        alarm(60);
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void timeouts(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    struct timeval span = {200, 500000};
    struct timespec date;
    struct rusage usage;
    struct tms used;

    EXPECT(poll(NULL, 0, 100000) == 0);
    EXPECT(select(0, NULL, NULL, NULL, &span) == 0 && span.tv_sec == 0);
    clock_gettime(CLOCK_REALTIME, &date);
    date.tv_sec += 300;
    pthread_mutex_lock(&mutex);
    EXPECT(pthread_cond_timedwait(&condition, &mutex, &date) == ETIMEDOUT);
    pthread_mutex_unlock(&mutex);
    smpi_execute_benched(rank + 1);
    EXPECT_NEAR(MPI_Wtime(), 601.5 + rank);
    EXPECT(times(&used) == 60150 + 100 * rank && used.tms_utime == 100L * (rank + 1));
    EXPECT(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_utime.tv_sec == rank + 1);
}

PLAY_ONE_OF(SCENARIO(dispositions), SCENARIO(signal_between_ranks), SCENARIO(signal_in_sleep),
            SCENARIO(alarms), SCENARIO(alarm_among_readings), SCENARIO(posix_timers),
            SCENARIO(watchdog), SCENARIO(timeouts))
