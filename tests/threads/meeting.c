/* Hand-worked times of threads that wait for each other, or for MPI. All work is declared. */
#include "threads.h"

#include <errno.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <signal.h>
#include <threads.h>

enum {
    MEGABYTE = 1000000
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static int stage;

static int cores(void)
{
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

static struct timespec in_seconds(int seconds)
{
    struct timespec date;

    clock_gettime(CLOCK_REALTIME, &date);
    date.tv_sec += seconds;
    return date;
}

static void *transfer(void *unused)
{
    static char bytes[MEGABYTE];
    int is_main = 1;

    MPI_Is_thread_main(&is_main);
    EXPECT(!is_main);
    if (rank == 0)
        MPI_Send(bytes, MEGABYTE, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(bytes, MEGABYTE, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT_WITHIN(MPI_Wtime(), 1, 0.01);
    return unused;
}

static void overlap(void)
{
    pthread_t thread = start(transfer, 0);

    work(1);
    finish(thread);
    EXPECT_WITHIN(MPI_Wtime(), 1, 0.01);
}

static void *work_a_second(void *unused)
{
    work(1);
    return unused;
}

static void sharing_cores(void)
{
    in_threads(32, work_a_second);
    EXPECT_TIME(32.0 / fmin(cores(), 32));
    EXPECT_WITHIN((double)clock() / CLOCKS_PER_SEC, 32, 1e-4);
}

/* The last to start is the first to ask, and so the first to be served. */
static void *hold_mutex(void *number)
{
    work(0.3 - 0.1 * (double)(intptr_t)number);
    pthread_mutex_lock(&mutex);
    EXPECT(stage++ == 2 - (intptr_t)number);
    work(1);
    pthread_mutex_unlock(&mutex);
    return NULL;
}

/* Two read from 0 to 1, and then the third writes. */
static void *use_table(void *number)
{
    if ((intptr_t)number < 2)
        pthread_rwlock_rdlock(&table);
    else
        pthread_rwlock_wrlock(&table);
    work(1);
    pthread_rwlock_unlock(&table);
    return NULL;
}

static void locks(void)
{
    in_threads(3, hold_mutex);
    EXPECT_TIME(3.1);
    in_threads(3, use_table);
    EXPECT_TIME(5.1);
}

static void *produce(void *unused)
{
    work(2);
    pthread_mutex_lock(&mutex);
    stage = 1;
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
    work(2);
    sem_post(&semaphore);
    work(1);
    stage = 2;
    syscall(SYS_futex, &stage, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    work(2);
    return unused;
}

static void waits(void)
{
    sem_init(&semaphore, 0, 0);

    pthread_t thread = start(produce, 0);
    struct timespec date = in_seconds(1);

    pthread_mutex_lock(&mutex);
    EXPECT(pthread_cond_timedwait(&condition, &mutex, &date) == ETIMEDOUT);
    EXPECT_TIME(1);
    while (stage == 0)
        pthread_cond_wait(&condition, &mutex);
    pthread_mutex_unlock(&mutex);
    EXPECT_TIME(2);
    date = in_seconds(1);
    EXPECT(sem_timedwait(&semaphore, &date) == -1 && errno == ETIMEDOUT);
    EXPECT_TIME(3);
    EXPECT(sem_wait(&semaphore) == 0);
    EXPECT_TIME(4);
    EXPECT(syscall(SYS_futex, &stage, FUTEX_WAIT_PRIVATE, 1, NULL, NULL, 0) == 0);
    EXPECT_TIME(5);
    EXPECT(pthread_tryjoin_np(thread, NULL) == EBUSY);
    finish(thread);
    EXPECT_TIME(7);
}

static void *post_after_sleep(void *unused)
{
    sleep(3);
    sem_post(&semaphore);
    return unused;
}

/* Another process could post it, so its waiter keeps trying. Time must pass meanwhile. */
static void shared_semaphore(void)
{
    sem_init(&semaphore, 1, 0);

    pthread_t thread = start(post_after_sleep, 0);
    EXPECT(sem_wait(&semaphore) == 0);
    EXPECT_TIME(3);
    finish(thread);
}

/* Each round has another slowest thread, which takes 4 s. */
static void *go_through_rounds(void *number)
{
    for (int round = 0; round < 3; round++) {
        work(1 + (double)(((intptr_t)number + round) % 4));
        if (pthread_barrier_wait(&barrier))
            stage++;
        EXPECT_TIME(4 * (round + 1));
    }
    return NULL;
}

static void barriers(void)
{
    pthread_barrier_init(&barrier, NULL, 4);
    in_threads(4, go_through_rounds);
    EXPECT(stage == 3);
}

static mtx_t c11_mutex;

static int hold_c11_mutex(void *unused)
{
    (void)unused;
    mtx_lock(&c11_mutex);
    work(1);
    mtx_unlock(&c11_mutex);
    thrd_exit(7);
}

static void c11(void)
{
    thrd_t thread;
    int result = 0;

    mtx_init(&c11_mutex, mtx_plain);
    EXPECT(thrd_create(&thread, hold_c11_mutex, NULL) == thrd_success);
    work(0.5);
    EXPECT(mtx_trylock(&c11_mutex) == thrd_busy && mtx_lock(&c11_mutex) == thrd_success);
    EXPECT_TIME(1);
    EXPECT(thrd_join(thread, &result) == thrd_success && result == 7);
}

static void *poll_for_message(void *tag)
{
    MPI_Request request;
    int value = -1;

    MPI_Irecv(&value, 1, MPI_INT, 0, (int)(intptr_t)tag, MPI_COMM_WORLD, &request);
    for (int is_done = 0; !is_done;)
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    EXPECT(value == (intptr_t)tag); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    EXPECT_WITHIN(MPI_Wtime(), 0.01 * (value + 1), 0.01);
    return NULL;
}

static void polling(void)
{
    for (int tag = 0; rank == 0 && tag < 3; tag++) {
        work(0.01);
        MPI_Send(&tag, 1, MPI_INT, 1, tag, MPI_COMM_WORLD);
    }
    if (rank == 1)
        in_threads(3, poll_for_message);
}

static MPI_Comm comms[4];

/* Ranks reach the four in opposite orders. */
static void *reduce(void *number)
{
    int own = (int)(intptr_t)number;
    int sum = 0;

    work(1 + (rank % 2 ? own : 3 - own));
    MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, comms[own]);
    EXPECT(sum == own * size);
    EXPECT_WITHIN(MPI_Wtime(), 1 + fmax(own, 3 - own), 0.01);
    return NULL;
}

static void collectives(void)
{
    for (int i = 0; i < 4; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    in_threads(4, reduce);
}

static MPI_Win window;

static void *add_and_flush(void *unused)
{
    static const int one = 1;

    for (int i = 0; i < 10; i++) {
        MPI_Accumulate(&one, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, MPI_SUM, window);
        MPI_Win_flush(1 - rank, window);
    }
    return unused;
}

static void flushes(void)
{
    MPI_Win_create(&stage, sizeof stage, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(0, window);
    in_threads(4, add_and_flush);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    EXPECT(stage == 40);
}

static pthread_key_t key;
static _Thread_local int mark;

static void clean_up(void *unused)
{
    (void)unused;
    work(1);
}

static void *sleep_for_long(void *unused)
{
    pthread_setspecific(key, &key);
    pthread_cleanup_push(clean_up, NULL);
    sleep(1000);
    pthread_cleanup_pop(0);
    return unused;
}

static void note_signal(int number)
{
    mark = number;
}

static void *await_signals(void *unused)
{
    sigset_t set;
    int number = 0;

    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    EXPECT(sleep(100) > 0 && mark == SIGUSR1);
    EXPECT(sigwait(&set, &number) == 0 && number == SIGUSR2);
    EXPECT(gettid() != getpid() && gettid() == syscall(SYS_gettid));
    return unused;
}

static void disturbances(void)
{
    sigset_t mask;

    pthread_key_create(&key, clean_up);

    pthread_t thread = start(sleep_for_long, 0);
    sleep(1);
    pthread_cancel(thread);
    EXPECT(finish(thread) == PTHREAD_CANCELED);
    EXPECT_TIME(3);

    signal(SIGUSR1, note_signal);
    thread = start(await_signals, 0);
    sleep(1);
    pthread_kill(thread, SIGUSR1);
    sleep(1);
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    EXPECT(!sigismember(&mask, SIGUSR2));
    pthread_kill(thread, SIGUSR2);
    finish(thread);
    EXPECT(mark == 0);
    EXPECT_TIME(5);
}

static void *beat_for_ever(void *unused)
{
    for (;;)
        usleep(1000);
    return unused;
}

static void *end_process(void *unused)
{
    work(1);
    MPI_Finalize();
    exit(rank == 1 ? 5 : 0);
    return unused;
}

static void exit_from_thread(void)
{
    start(beat_for_ever, 0);
    finish(start(end_process, 0));
    abort();
}

static void *speak_last(void *unused)
{
    sleep(2);
    puts("the last thread");
    return unused;
}

static void main_thread_leaves(void)
{
    start(speak_last, 0);
    MPI_Finalize();
    pthread_exit(NULL);
}

static void *wait_in_vain(void *number)
{
    if ((intptr_t)number < 2)
        MPI_Recv(&stage, 1, MPI_INT, 1 - rank, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* receive */
    else
        pthread_mutex_lock(&mutex); /* lock */
    abort();
}

static void deadlock(void)
{
    pthread_mutex_lock(&mutex);
    in_threads(3, wait_in_vain);
}

PLAY_ONE_OF(SCENARIO(overlap), SCENARIO(sharing_cores), SCENARIO(locks), SCENARIO(waits),
            SCENARIO(shared_semaphore), SCENARIO(barriers), SCENARIO(c11), SCENARIO(polling),
            SCENARIO(collectives), SCENARIO(flushes), SCENARIO(disturbances),
            SCENARIO(exit_from_thread), SCENARIO(main_thread_leaves), SCENARIO(deadlock))
