/* alarm(), setitimer() and POSIX timers. */
#include "libc/stand_in.h"

#include "base/message.h"
#include "libc/time/alarms.h"
#include "libc/time/clocks.h"

#include <float.h>
#include <math.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

static double seconds_of(struct timeval span)
{
    return (double)span.tv_sec + (double)span.tv_usec / MICROSECONDS;
}

static struct timeval span_of(double seconds)
{
    long long microseconds = llround(seconds * MICROSECONDS);

    return (struct timeval){microseconds / MICROSECONDS, microseconds % MICROSECONDS};
}

/* `wanted` may be NULL. */
static struct itimerval exchange_alarm(const struct itimerval *wanted)
{
    struct alarm *alarm = libc_state_in_use()->alarms;
    struct alarm_setting setting = {0};

    while (alarm && alarm->is_posix)
        alarm = alarm->next;
    if (wanted)
        setting =
            (struct alarm_setting){seconds_of(wanted->it_value), seconds_of(wanted->it_interval)};
    setting = alarm_exchange(alarm ? alarm : alarm_create(), wanted ? &setting : NULL);
    return (struct itimerval){span_of(setting.interval), span_of(setting.left)};
}

static void warn_of_real_timer(const char *function)
{
    static bool has_warned;
    struct process *resident = process_resident();

    if (resident && !in_forked_child && !has_warned) {
        has_warned = true;
        warn("rank %d called %s, whose timer runs in real time and is not the rank's own",
             resident->index, function);
    }
}

static bool is_valid(struct timeval span)
{
    return span.tv_sec >= 0 && span.tv_usec >= 0 && span.tv_usec < MICROSECONDS;
}

EXPORTED int setitimer(__itimer_which_t which, const struct itimerval *wanted,
                       struct itimerval *previous)
{
    if (which != ITIMER_REAL || !is_main_thread_of_rank() || !wanted) {
        warn_of_real_timer("setitimer");
        return REAL(setitimer)(which, wanted, previous);
    }
    if (!is_valid(wanted->it_value) || !is_valid(wanted->it_interval))
        return fail_with(EINVAL);

    struct itimerval old = exchange_alarm(wanted);
    if (previous)
        *previous = old;
    return 0;
}

EXPORTED int getitimer(__itimer_which_t which, struct itimerval *current)
{
    if (which != ITIMER_REAL || !is_main_thread_of_rank())
        return REAL(getitimer)(which, current);
    *current = exchange_alarm(NULL);
    return 0;
}

EXPORTED unsigned alarm(unsigned seconds)
{
    if (!is_main_thread_of_rank()) {
        warn_of_real_timer("alarm from another thread");
        return REAL(alarm)(seconds);
    }

    double left = seconds_of(exchange_alarm(&(struct itimerval){.it_value = {seconds}}).it_value);
    return left > 0 ? (unsigned)fmax(1, round(left)) : 0;
}

EXPORTED useconds_t ualarm(useconds_t first, useconds_t interval)
{
    const struct itimerval wanted = {{0, interval}, {0, first}};
    struct itimerval previous;

    if (setitimer(ITIMER_REAL, &wanted, &previous) != 0)
        return (useconds_t)-1;
    return (useconds_t)(previous.it_value.tv_sec * MICROSECONDS + previous.it_value.tv_usec);
}

static bool can_simulate(clockid_t clock, const struct sigevent *event)
{
    if (!is_main_thread_of_rank() ||
        (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME))
        return false;
    return !event || event->sigev_notify == SIGEV_NONE ||
           (event->sigev_notify == SIGEV_SIGNAL && event->sigev_signo > 0 &&
            event->sigev_signo < NSIG);
}

EXPORTED int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer)
{
    if (!can_simulate(clock, event)) {
        warn_of_real_timer("timer_create for a thread or a CPU clock");
        return REAL(timer_create)(clock, event, timer);
    }

    struct alarm *alarm = alarm_create();
    alarm->is_posix = true;
    alarm->clock = clock;
    alarm->cause.si_code = SI_TIMER;
    alarm->cause.si_value = event ? event->sigev_value : (union sigval){.sival_ptr = alarm};
    if (event)
        alarm->cause.si_signo = event->sigev_notify == SIGEV_NONE ? 0 : event->sigev_signo;
    *timer = alarm;
    return 0;
}

/* NULL for one of the kernel's. */
static struct alarm *alarm_of(timer_t timer)
{
    struct process *resident = process_resident();
    struct alarm *alarm = resident && resident->libc ? resident->libc->alarms : NULL;

    while (alarm && alarm != timer)
        alarm = alarm->next;
    if (in_forked_child)
        return NULL;
    if (alarm && !on_simulation_thread)
        die("rank %d uses a timer of its main thread's elsewhere, which is not supported",
            resident->index);
    return alarm;
}

static struct itimerspec as_itimerspec(struct alarm_setting setting)
{
    return (struct itimerspec){span_of_seconds(setting.interval), span_of_seconds(setting.left)};
}

static bool is_valid_span(const struct timespec *span)
{
    return span->tv_sec >= 0 && span->tv_nsec >= 0 && span->tv_nsec < NANOSECONDS;
}

EXPORTED int timer_settime(timer_t timer, int flags, const struct itimerspec *wanted,
                           struct itimerspec *previous)
{
    struct alarm *alarm = alarm_of(timer);

    if (!alarm)
        return REAL(timer_settime)(timer, flags, wanted, previous);
    if (!is_valid_span(&wanted->it_value) || !is_valid_span(&wanted->it_interval))
        return fail_with(EINVAL);

    struct alarm_setting setting = {seconds_in(&wanted->it_value),
                                    seconds_in(&wanted->it_interval)};
    if ((flags & TIMER_ABSTIME) && setting.left > 0)
        setting.left = fmax(DBL_MIN, clocks_until(alarm->clock, &wanted->it_value));
    setting = alarm_exchange(alarm, &setting);
    if (previous)
        *previous = as_itimerspec(setting);
    return 0;
}

EXPORTED int timer_gettime(timer_t timer, struct itimerspec *current)
{
    struct alarm *alarm = alarm_of(timer);

    if (!alarm)
        return REAL(timer_gettime)(timer, current);
    *current = as_itimerspec(alarm_exchange(alarm, NULL));
    return 0;
}

/* A signal is sent for each period, and those that meet are not counted. */
EXPORTED int timer_getoverrun(timer_t timer)
{
    return alarm_of(timer) ? 0 : REAL(timer_getoverrun)(timer);
}

EXPORTED int timer_delete(timer_t timer)
{
    struct alarm *alarm = alarm_of(timer);

    if (!alarm)
        return REAL(timer_delete)(timer);

    struct process *interrupted = burst_interrupt();
    if (interrupted)
        thread_catch_up(&interrupted->thread);
    alarm_delete(alarm);
    burst_resume(interrupted);
    return 0;
}

EXPORTED int timerfd_create(int clock, int flags)
{
    warn_of_real_timer("timerfd_create");
    return REAL(timerfd_create)(clock, flags);
}
