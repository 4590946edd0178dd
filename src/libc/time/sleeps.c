#include "libc/stand_in.h"

#include "compute/polling/look.h"
#include "compute/slices.h"
#include "libc/time/clocks.h"
#include "libc/time/signals.h"
#include "libc/time/sleeps.h"
#include "process/children/children.h"
#include "process/image/addresses.h"
#include "process/threads/turns.h"
#include "settings/settings.h"

#include <math.h>
#include <sched.h>
#include <threads.h>
#include <unistd.h>

/* Most sleeps only move the clock, as nothing can cut them short. */
static bool needs_company(const struct process *self)
{
    return self->libc && (children_of(self) || signals_may_interrupt(self));
}

/* Another thread may cut it short, with a signal or a cancellation. */
static double sleep_among_threads(struct process *self, double seconds)
{
    struct thread_wait wait = {.stuck.call = "sleep",
                               .until =
                                   self->thread.clock + fmax(seconds, settings.time_precision)};
    double left = turns_wait(self, &wait) == WAIT_DISTURBED ? wait.until - self->thread.clock : 0;

    burst_resume(self);
    pthread_testcancel();
    return left;
}

double sleep_simulated(double seconds)
{
    struct process *interrupted = burst_interrupt();

    if (interrupted && seconds > 0 && !interrupted->thread.borrower && needs_company(interrupted))
        return sleep_until_signal(interrupted, interrupted->thread.clock +
                                                   fmax(seconds, settings.time_precision));
    if (interrupted && interrupted->has_threads)
        return sleep_among_threads(interrupted, seconds);
    if (interrupted)
        process_sleep(interrupted, seconds);
    else
        process_delay(process_current, seconds);
    burst_resume(interrupted);
    return 0;
}

/* Returns 0 or an error number. */
static int sleep_on(clockid_t id, int flags, const struct timespec *span, struct timespec *left)
{
    bool is_date = flags & TIMER_ABSTIME;

    if (!clocks_are_simulated())
        return lifeline_sleep(REAL(clock_nanosleep), id, flags, span, left);
    if (!span)
        return EFAULT;
    if (clocks_count_computation(id) || id < 0 || span->tv_sec < 0 || span->tv_nsec < 0 ||
        span->tv_nsec >= NANOSECONDS)
        return EINVAL;

    double unslept = sleep_simulated(is_date ? clocks_until(id, span) : seconds_in(span));
    if (unslept > 0 && left && !is_date)
        *left = span_of_seconds(unslept);
    return unslept > 0 ? EINTR : 0;
}

static int sleep_for(const struct timespec *span, struct timespec *left)
{
    int error = sleep_on(CLOCK_MONOTONIC, 0, span, left);

    return error ? fail_with(error) : 0;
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

static bool is_in_openmp(const void *code)
{
    const struct object *object = object_at(code);

    return object && object_is_openmp(object);
}

static int yield(const void *caller)
{
    struct process *self = process_running();

    if (!self)
        return REAL(sched_yield)();
    if (self->has_threads && self->in_program && is_in_openmp(caller)) {
        slices_idle_in_openmp(self);
    } else if (burst_interrupt()) {
        look_yield(self);
        burst_resume(self);
    }
    return 0;
}

EXPORTED int sched_yield(void)
{
    return yield(__builtin_return_address(0));
}

EXPORTED void thrd_yield(void)
{
    yield(__builtin_return_address(0));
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
