#include "libc/stand_in.h"

#include "compute/glance.h"
#include "compute/polling/look.h"
#include "libc/time/clocks.h"
#include "process/image/addresses.h"
#include "process/threads/pthreads.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

enum {
    /* 2000-01-01 00:00:00 UTC: where the calendar starts when runs must repeat. */
    FIXED_DATE = 946684800,
};

enum clock_kind {
    REAL_CLOCK,
    CALENDAR_CLOCK,
    STEADY_CLOCK,
    PROCESS_CPU_CLOCK,
    THREAD_CPU_CLOCK
};

static time_t first_date;

/* The place from which a sanitizer passes on the program's readings. It has others of its own. */
static const void *relay;

/* Makes one reading as the program would, whose caller clock_gettime() notes. */
static void find_relay(void)
{
    __typeof__(clock_gettime) *first = dlsym(RTLD_DEFAULT, "clock_gettime");
    struct timespec now;

    relay = NULL;
    first(CLOCK_MONOTONIC, &now);
}

void clocks_start(void)
{
    struct timespec now;

    find_relay();
    REAL(clock_gettime)(CLOCK_REALTIME, &now);
    first_date = settings.simulate_computation ? now.tv_sec : FIXED_DATE;
}

bool clocks_are_simulated(void)
{
    return on_simulation_thread && process_current;
}

static enum clock_kind kind_for_rank(clockid_t id)
{
    switch (id) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
        return CALENDAR_CLOCK;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
        return STEADY_CLOCK;
    case CLOCK_PROCESS_CPUTIME_ID:
        return PROCESS_CPU_CLOCK;
    default:
        /* The negative ones come from clock_getcpuclockid() and pthread_getcpuclockid(). */
        if (id != CLOCK_THREAD_CPUTIME_ID && id >= 0)
            return REAL_CLOCK;
        return THREAD_CPU_CLOCK;
    }
}

static enum clock_kind kind_of(clockid_t id)
{
    enum clock_kind kind = kind_for_rank(id);

    /* Some libraries are constructed before the launch, when no simulated time has passed. */
    if (on_simulation_thread && !process_resident())
        return kind == CALENDAR_CLOCK ? REAL_CLOCK : kind;
    return clocks_are_simulated() ? kind : REAL_CLOCK;
}

bool clocks_tell_date(clockid_t id)
{
    return kind_for_rank(id) == CALENDAR_CLOCK || kind_for_rank(id) == STEADY_CLOCK;
}

double clocks_peek(void)
{
    return process_current ? process_current->thread.clock : engine_now;
}

static double computed_by(const struct process *process, enum clock_kind kind)
{
    return pthreads_cpu_flops(process, kind == PROCESS_CPU_CLOCK) / process->cpu->spec->speed;
}

double clocks_computed(const struct process *process, clockid_t id)
{
    return computed_by(process,
                       id == CLOCK_PROCESS_CPUTIME_ID ? PROCESS_CPU_CLOCK : THREAD_CPU_CLOCK);
}

static double simulated_seconds(const void *caller, enum clock_kind kind)
{
    struct process *resident = process_resident();

    if (!resident)
        return 0;

    struct process *interrupted = burst_interrupt_at(caller);
    double computed = kind >= PROCESS_CPU_CLOCK ? computed_by(resident, kind) : 0;
    double now = interrupted ? look_at_clock(interrupted) : clocks_peek();

    burst_resume(interrupted);
    return kind >= PROCESS_CPU_CLOCK ? computed : now;
}

struct timespec span_of_seconds(double seconds)
{
    time_t whole = (time_t)seconds;
    long nanoseconds = lround((seconds - (double)whole) * NANOSECONDS);

    return (struct timespec){whole + nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
}

double clocks_until(clockid_t id, const struct timespec *date)
{
    struct timespec since_start = *date;

    if (kind_of(id) == CALENDAR_CLOCK)
        since_start.tv_sec -= first_date;
    burst_resume(burst_interrupt());
    if (clocks_count_computation(id))
        return seconds_in(date) - clocks_computed(process_resident(), id);
    return seconds_in(&since_start) - clocks_peek();
}

struct timespec clocks_reading_at(clockid_t id, double date)
{
    struct timespec reading = span_of_seconds(date);

    reading.tv_sec += kind_for_rank(id) == CALENDAR_CLOCK ? first_date : 0;
    return reading;
}

static int read_clock(const void *caller, clockid_t id, struct timespec *reading)
{
    enum clock_kind kind = kind_of(id);

    if (kind == REAL_CLOCK)
        return REAL(clock_gettime)(id, reading);
    *reading = clocks_reading_at(id, simulated_seconds(caller, kind));
    return 0;
}

struct timeval span_coarsely(struct timespec span)
{
    return (struct timeval){span.tv_sec, span.tv_nsec / (NANOSECONDS / MICROSECONDS)};
}

static struct timespec read_calendar(const void *caller)
{
    struct timespec now;

    read_clock(caller, CLOCK_REALTIME, &now);
    return now;
}

/* Programs read a clock just before they compute, and the reading has ended their burst. */
static void return_anywhere(const void *caller)
{
    struct process *self = UNLIKELY(burst_lane_rules) ? process_running() : NULL;

    if (self && self->has_lane && self->in_program && !self->is_studied &&
        objects_keep_private(caller))
        burst_begin_anywhere(self, process_site(self, caller));
}

/* It may return on a worker. */
static int glance_or_read(const void *caller, clockid_t id, struct timespec *reading)
{
    double now = 0;

    if (clocks_tell_date(id) && glance_at_home(&now)) {
        *reading = clocks_reading_at(id, now);
        return 0;
    }

    int result = read_clock(caller, id, reading);
    return_anywhere(caller);
    return result;
}

EXPORTED int clock_gettime(clockid_t id, struct timespec *reading)
{
    const void *caller = __builtin_return_address(0);

    if (!relay)
        relay = caller;
    /* An allocator holds its locks while it reads the time, so no other rank may run. */
    if (caller != relay && objects_is_in_allocator(caller))
        return REAL(clock_gettime)(id, reading);
    return glance_or_read(caller, id, reading);
}

EXPORTED int gettimeofday(struct timeval *reading, void *zone)
{
    struct timespec now;

    if (zone)
        REAL(gettimeofday)(reading, zone);
    glance_or_read(__builtin_return_address(0), CLOCK_REALTIME, &now);
    *reading = span_coarsely(now);
    return 0;
}

EXPORTED time_t time(time_t *reading)
{
    time_t now = read_calendar(__builtin_return_address(0)).tv_sec;

    if (reading)
        *reading = now;
    return now;
}

EXPORTED int timespec_get(struct timespec *reading, int base)
{
    if (base != TIME_UTC)
        return REAL(timespec_get)(reading, base);
    *reading = read_calendar(__builtin_return_address(0));
    return base;
}

EXPORTED clock_t clock(void)
{
    struct timespec used;

    read_clock(__builtin_return_address(0), CLOCK_PROCESS_CPUTIME_ID, &used);
    return_anywhere(__builtin_return_address(0));
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (NANOSECONDS / CLOCKS_PER_SEC);
}

EXPORTED int ftime(struct timeb *reading)
{
    struct timespec now = read_calendar(__builtin_return_address(0));

    *reading =
        (struct timeb){.time = now.tv_sec, .millitm = now.tv_nsec / (NANOSECONDS / MILLISECONDS)};
    return 0;
}

/* All of a rank's computation counts as the user's. */
EXPORTED int getrusage(__rusage_who_t who, struct rusage *usage)
{
    int result = REAL(getrusage)(who, usage);
    struct timespec used;

    if (result != 0 || who == RUSAGE_CHILDREN || !clocks_are_simulated())
        return result;
    read_clock(__builtin_return_address(0),
               who == RUSAGE_SELF ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID, &used);
    usage->ru_utime = span_coarsely(used);
    usage->ru_stime = (struct timeval){0};
    return 0;
}

EXPORTED clock_t times(struct tms *usage)
{
    const void *caller = __builtin_return_address(0);
    clock_t real = REAL(times)(usage);
    double ticks_per_second = (double)REAL(sysconf)(_SC_CLK_TCK);

    if (!clocks_are_simulated())
        return real;
    /* As for the C library's, the argument may be null. */
    __asm__("" : "+r"(usage));
    if (usage) {
        usage->tms_utime =
            (clock_t)(simulated_seconds(caller, PROCESS_CPU_CLOCK) * ticks_per_second);
        usage->tms_stime = 0;
    }
    return (clock_t)(simulated_seconds(caller, STEADY_CLOCK) * ticks_per_second);
}
