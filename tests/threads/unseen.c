/* Threads that wait for each other with no call that tells of it. */
#include "threads.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_int flag;
static int ends[2];

/* Rank 1's main thread comes back from it after 10 s. */
static void wait_for_rank_0(void)
{
    if (rank == 0)
        sleep(10);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void *spin(void *unused)
{
    while (!flag)
        continue;
    EXPECT_WITHIN(MPI_Wtime(), 10, 0.03);
    return unused;
}

static void spinning(void)
{
    pthread_t threads[] = {start(spin, 0), start(spin, 1)};

    wait_for_rank_0();
    flag = 1;
    finish(threads[0]);
    finish(threads[1]);
}

static void *raise_flag_late(void *unused)
{
    usleep(1000);
    flag = 1;
    return unused;
}

/* Its state never repeats. */
static void counting(void)
{
    pthread_t thread = start(raise_flag_late, 0);

    while (!flag)
        sched_yield();
    finish(thread);
    flag = 0;
    thread = start(raise_flag_late, 0);
    for (volatile long turns = 0; !flag; turns++)
        continue;
    finish(thread);
}

static void *read_pipe(void *polls)
{
    char byte = 0;

    if (polls)
        EXPECT(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 60000) == 1);
    else
        EXPECT(read(ends[0], &byte, 1) == 1);
    EXPECT_WITHIN(MPI_Wtime(), 10, 0.01);
    return NULL;
}

static void pipes(void)
{
    EXPECT(pipe(ends) == 0);

    pthread_t threads[] = {start(read_pipe, 0), start(read_pipe, 1)};
    wait_for_rank_0();
    EXPECT(write(ends[1], "ab", 2) == 2);
    finish(threads[0]);
    finish(threads[1]);
}

static void *poll_in_vain(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        int milliseconds = i % 2;
        double start = MPI_Wtime();

        EXPECT(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, milliseconds) == 0);
        EXPECT(MPI_Wtime() - start >= 0.999e-3 * milliseconds);
    }
    return unused;
}

/* The ticks that cut long bursts neither fail a poll nor end it early. */
static void empty_pipe(void)
{
    EXPECT(pipe(ends) == 0);

    pthread_t thread = start(poll_in_vain, 0);
    sleep(100);
    finish(thread);
}

static void *drain_pipe(void *unused)
{
    char bytes[4096];
    intptr_t total = 0;

    (void)unused;
    for (ssize_t got = 0; (got = read(ends[0], bytes, sizeof bytes)) > 0;)
        total += got;
    return (void *)total;
}

static void full_pipe(void)
{
    static char bytes[300000];

    EXPECT(pipe(ends) == 0);

    pthread_t thread = start(drain_pipe, 0);
    EXPECT(write(ends[1], bytes, sizeof bytes) == sizeof bytes);
    close(ends[1]);
    EXPECT(finish(thread) == (void *)sizeof bytes);
}

static void initialise(void)
{
    sleep(10);
}

/* The C library makes the second caller wait in a futex of its own. */
static void *use_once(void *unused)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, initialise);
    EXPECT_WITHIN(MPI_Wtime(), 10, 0.01);
    return unused;
}

static void raw_futex(void)
{
    in_threads(2, use_once);
}

static void *take_parts(void *unused)
{
    while (flag++ < 800)
        compute(100000);
    return unused;
}

static double time_parts(void)
{
    double start = MPI_Wtime();
    double cpu_start = real_cpu_time();

    flag = 0;
    in_threads(8, take_parts);
    return (MPI_Wtime() - start) * 8 / (real_cpu_time() - cpu_start);
}

/* If one thread took every part, this would last eight times as long. */
static void atomic_counter(void)
{
    EXPECT_MEASURED(time_parts, 0.5, 1.5);
}

/* A part takes some 10 µs, which is less than the shortest slice. */
enum {
    TURNS = 1000,
    STEPS_OF_A_PART = 10000,
    MEETERS = 4
};

static double time_against_lone(long parts, int threads, void *(*body)(void *))
{
    double start = MPI_Wtime();

    compute(parts * STEPS_OF_A_PART);

    double middle = MPI_Wtime();
    flag = 0;
    in_threads(threads, body);
    return (MPI_Wtime() - middle) / (middle - start);
}

static void *take_turns(void *number)
{
    for (int i = 0; i < TURNS; i++) {
        while (flag % 2 != (intptr_t)number)
            continue;
        compute(STEPS_OF_A_PART);
        flag++;
    }
    return NULL;
}

static double time_hand_overs(void)
{
    return time_against_lone(2L * TURNS, 2, take_turns);
}

static void hand_overs(void)
{
    EXPECT_MEASURED(time_hand_overs, 0.5, 2.1);
}

static atomic_int arrived;

static void *meet(void *unused)
{
    for (int i = 0; i < TURNS; i++) {
        compute(STEPS_OF_A_PART);
        if (++arrived % MEETERS == 0)
            flag++;
        while (flag == i)
            continue;
        EXPECT(arrived >= (i + 1) * MEETERS);
    }
    return unused;
}

static double time_meetings(void)
{
    arrived = 0;
    return time_against_lone(TURNS, MEETERS, meet);
}

static void spin_barrier(void)
{
    EXPECT_MEASURED(time_meetings, 0.5, 2.1);
}

static volatile sig_atomic_t own_traps;

static void count_trap(int number)
{
    own_traps += number == SIGTRAP;
}

/* The traps that find hand-overs are not the program's. */
static void own_trap_handler(void)
{
    signal(SIGTRAP, count_trap);
    in_threads(2, take_turns);
    raise(SIGTRAP);
    EXPECT(own_traps == 1);
}

static void *wait_for_itself(void *unused);

static void start_another(void)
{
    finish(start(wait_for_itself, 0));
}

static void *wait_for_itself(void *unused)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_another);
    return unused;
}

static void deadlock(void)
{
    wait_for_itself(NULL);
}

/* It is still blocked when its rank ends. */
static void left_behind(void)
{
    EXPECT(pipe(ends) == 0);
    start(read_pipe, 0);
    sleep(1);
}

PLAY_ONE_OF(SCENARIO(spinning), SCENARIO(counting), SCENARIO(pipes), SCENARIO(empty_pipe),
            SCENARIO(full_pipe), SCENARIO(raw_futex), SCENARIO(atomic_counter),
            SCENARIO(hand_overs), SCENARIO(spin_barrier), SCENARIO(own_trap_handler),
            SCENARIO(deadlock), SCENARIO(left_behind))
