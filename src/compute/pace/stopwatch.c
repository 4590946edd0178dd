/*
 * The CPU clock costs a system call, some thirty readings of the wall clock. The two agree unless
 * the thread loses the CPU, and that makes an interval long: only those need the CPU clock.
 */
#include "compute/pace/stopwatch.h"

#include "base/averages.h"
#include "process/image/real.h"

#include <errno.h>
#include <stdint.h>
#include <time.h>

/* Times are in nanoseconds. */
enum {
    LONG_INTERVAL = 50000,
    /* Short interruptions add up too, and must not all be blamed on one interval. */
    CHECKPOINT_LIFE = 1000000,
    LONGEST_HANDLER = 1000000,
    CALIBRATION_ROUNDS = 101,
};

static struct stopwatch at_home;
static int64_t own_cost;

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;

    REAL(clock_gettime)(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

double stopwatch_wall_time(void)
{
    return 1e-9 * (double)read_clock(CLOCK_MONOTONIC);
}

double stopwatch_cpu_time(void)
{
    return 1e-9 * (double)read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void stopwatch_start_own(struct stopwatch *watch)
{
    int64_t now = read_clock(CLOCK_MONOTONIC);

    if (now - watch->stopped_at > LONG_INTERVAL || now - watch->checkpoint.wall > CHECKPOINT_LIFE) {
        /* The kernel likes to preempt on the way out of this call, so the wall clock is first. */
        watch->checkpoint.wall = now;
        watch->checkpoint.cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
        now = read_clock(CLOCK_MONOTONIC);
        if (now - watch->checkpoint.wall > LONG_INTERVAL)
            watch->checkpoint.wall = now;
    }
    watch->started_at = now;
    watch->added = 0;
}

void stopwatch_start(void)
{
    stopwatch_start_own(&at_home);
}

double stopwatch_cpu_time_at_start(const struct stopwatch *watch)
{
    return 1e-9 * (double)(watch->checkpoint.cpu + watch->started_at - watch->checkpoint.wall);
}

static void leave_out(struct stopwatch *watch, int64_t since)
{
    int64_t spent = read_clock(CLOCK_MONOTONIC) - since;

    /* Any longer, and it has lost the CPU, which the stop allows for. */
    watch->started_at += spent < LONGEST_HANDLER ? spent : 0;
}

void stopwatch_leave_out(double since)
{
    leave_out(&at_home, (int64_t)(1e9 * since));
}

void stopwatch_discount_own(struct stopwatch *watch, double seconds)
{
    watch->started_at += (int64_t)(1e9 * seconds);
}

void stopwatch_discount(double seconds)
{
    stopwatch_discount_own(&at_home, seconds);
}

void stopwatch_run_unmeasured(void (*work)(void *context), void *context)
{
    int own_errno = errno;
    double since = stopwatch_cpu_time();

    work(context);
    stopwatch_discount(stopwatch_cpu_time() - since);
    errno = own_errno;
}

void stopwatch_add(double seconds)
{
    at_home.added += seconds;
}

double stopwatch_added(void)
{
    return at_home.added;
}

struct stopwatch *stopwatch_at_home(void)
{
    return &at_home;
}

int64_t stopwatch_pause(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double stopwatch_until(const struct stopwatch *watch, int64_t pause)
{
    return watch->added + 1e-9 * (double)(pause - watch->started_at - own_cost);
}

void stopwatch_go_on(struct stopwatch *watch, int64_t pause)
{
    leave_out(watch, pause - own_cost);
}

static int64_t stop_in_nanoseconds(struct stopwatch *watch)
{
    int64_t now = watch->stopped_at = read_clock(CLOCK_MONOTONIC);
    int64_t elapsed = now - watch->started_at;

    if (elapsed > LONG_INTERVAL) {
        int64_t cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
        int64_t lost = (now - watch->checkpoint.wall) - (cpu - watch->checkpoint.cpu);
        watch->checkpoint.wall = now;
        watch->checkpoint.cpu = cpu;
        if (lost > 0)
            elapsed -= lost;
    }
    return elapsed - own_cost;
}

double stopwatch_stop_own(struct stopwatch *watch)
{
    int64_t elapsed = stop_in_nanoseconds(watch);

    return watch->added + (elapsed > 0 ? 1e-9 * (double)elapsed : 0);
}

double stopwatch_stop(void)
{
    return stopwatch_stop_own(&at_home);
}

void stopwatch_calibrate(void)
{
    float costs[CALIBRATION_ROUNDS];

    for (int i = 0; i < CALIBRATION_ROUNDS; i++) {
        stopwatch_start();
        costs[i] = (float)stop_in_nanoseconds(&at_home);
    }
    own_cost = (int64_t)sort_for_median(costs, CALIBRATION_ROUNDS);
}
