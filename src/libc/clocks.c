#include "libc/stand_in.h"

#include "base/settings.h"
#include "libc/clocks.h"

#include <errno.h>
#include <math.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

enum {
    NANOSECONDS = 1000000000,
    MICROSECONDS = 1000000,
    /* 2000-01-01 00:00:00 UTC: where the calendar starts when runs must repeat. */
    FIXED_DATE = 946684800,
};

enum clock_kind {
    REAL_CLOCK,
    CALENDAR_CLOCK,
    STEADY_CLOCK,
    CPU_CLOCK
};

static time_t first_date;

void clocks_start(void)
{
    struct timespec now;

    REAL(clock_gettime)(CLOCK_REALTIME, &now);
    first_date = settings.simulate_computation ? now.tv_sec : FIXED_DATE;
}

static enum clock_kind kind_of(clockid_t id)
{
    /* Rank 0's libraries are constructed before the launch, when no simulated time has passed. */
    bool is_booting = on_simulation_thread && !process_loaded;

    if (!is_booting && !(on_simulation_thread && process_current))
        return REAL_CLOCK;
    switch (id) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
        return is_booting ? REAL_CLOCK : CALENDAR_CLOCK;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
        return STEADY_CLOCK;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
        return CPU_CLOCK;
    default:
        return REAL_CLOCK;
    }
}

static double simulated_seconds(enum clock_kind kind)
{
    struct process *interrupted = burst_interrupt();
    const struct process *self = process_current;

    if (!self)
        return 0;

    double computed = self->flops_done / self->cpu->spec->speed;
    double now = interrupted ? process_read_clock(interrupted) : self->thread.clock;
    burst_resume(interrupted);
    return kind == CPU_CLOCK ? computed : now;
}

static int read_clock(clockid_t id, struct timespec *reading)
{
    enum clock_kind kind = kind_of(id);

    if (kind == REAL_CLOCK)
        return REAL(clock_gettime)(id, reading);

    double seconds = simulated_seconds(kind);
    time_t whole = (time_t)seconds;
    long nanoseconds = lround((seconds - (double)whole) * NANOSECONDS);
    reading->tv_sec = (kind == CALENDAR_CLOCK ? first_date : 0) + whole + nanoseconds / NANOSECONDS;
    reading->tv_nsec = nanoseconds % NANOSECONDS;
    return 0;
}

static struct timespec read_calendar(void)
{
    struct timespec now;

    read_clock(CLOCK_REALTIME, &now);
    return now;
}

EXPORTED int clock_gettime(clockid_t id, struct timespec *reading)
{
    return read_clock(id, reading);
}

EXPORTED int gettimeofday(struct timeval *reading, void *zone)
{
    struct timespec now = read_calendar();

    if (zone)
        REAL(gettimeofday)(reading, zone);
    *reading = (struct timeval){now.tv_sec, now.tv_nsec / (NANOSECONDS / MICROSECONDS)};
    return 0;
}

EXPORTED time_t time(time_t *reading)
{
    time_t now = read_calendar().tv_sec;

    if (reading)
        *reading = now;
    return now;
}

EXPORTED int timespec_get(struct timespec *reading, int base)
{
    if (base != TIME_UTC)
        return REAL(timespec_get)(reading, base);
    *reading = read_calendar();
    return base;
}

EXPORTED clock_t clock(void)
{
    struct timespec used;

    read_clock(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (NANOSECONDS / CLOCKS_PER_SEC);
}

/* Returns 0 or an error number. */
static int sleep_on(clockid_t id, int flags, const struct timespec *span, struct timespec *left)
{
    enum clock_kind kind = kind_of(id);

    if (kind == REAL_CLOCK || !process_current)
        return REAL(clock_nanosleep)(id, flags, span, left);
    if (!span)
        return EFAULT;
    if (kind == CPU_CLOCK || span->tv_sec < 0 || span->tv_nsec < 0 || span->tv_nsec >= NANOSECONDS)
        return EINVAL;

    struct process *interrupted = burst_interrupt();
    bool is_date = flags & TIMER_ABSTIME;
    time_t origin = is_date && kind == CALENDAR_CLOCK ? first_date : 0;
    double seconds = (double)(span->tv_sec - origin) + (double)span->tv_nsec / NANOSECONDS;
    if (is_date)
        seconds -= process_current->thread.clock;
    if (interrupted)
        process_sleep(interrupted, seconds);
    else
        process_delay(process_current, seconds);
    burst_resume(interrupted);
    return 0;
}

static int sleep_for(const struct timespec *span, struct timespec *left)
{
    int error = sleep_on(CLOCK_MONOTONIC, 0, span, left);

    if (!error)
        return 0;
    errno = error;
    return -1;
}

EXPORTED int clock_nanosleep(clockid_t id, int flags, const struct timespec *span,
                             struct timespec *left)
{
    return sleep_on(id, flags, span, left);
}

EXPORTED int nanosleep(const struct timespec *span, struct timespec *left)
{
    return sleep_for(span, left);
}

EXPORTED int thrd_sleep(const struct timespec *span, struct timespec *left)
{
    int error = sleep_on(CLOCK_MONOTONIC, 0, span, left);

    if (!error)
        return 0;
    return error == EINTR ? -1 : -2;
}

EXPORTED int usleep(useconds_t microseconds)
{
    struct timespec span = {microseconds / MICROSECONDS,
                            (long)(microseconds % MICROSECONDS) * (NANOSECONDS / MICROSECONDS)};

    return sleep_for(&span, NULL);
}

EXPORTED unsigned sleep(unsigned seconds)
{
    struct timespec left = {seconds, 0};

    return sleep_for(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}
