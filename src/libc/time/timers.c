/* alarm(), setitimer() and POSIX timers. */
#include "libc/stand_in.h"

#include "base/message.h"
#include "libc/identity.h"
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

static int signal_of(__itimer_which_t which)
{
    static const int signals[] = {
        [ITIMER_REAL] = SIGALRM, [ITIMER_VIRTUAL] = SIGVTALRM, [ITIMER_PROF] = SIGPROF};

    return (unsigned)which < LENGTH_OF(signals) ? signals[which] : 0;
}

/* `wanted` may be NULL. */
static struct itimerval exchange_alarm(__itimer_which_t which, const struct itimerval *wanted)
{
    struct alarm *alarm = alarm_find(NULL, signal_of(which));
    struct alarm_setting setting = {0};

    if (!alarm)
        alarm = alarm_create((struct alarm){
            .clock = which == ITIMER_REAL ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID,
            .cause.si_signo = signal_of(which)});
    if (wanted)
        setting =
            (struct alarm_setting){seconds_of(wanted->it_value), seconds_of(wanted->it_interval)};
    setting = alarm_exchange(alarm, wanted ? &setting : NULL);
    return (struct itimerval){span_of(setting.interval), span_of(setting.left)};
}

/* Libraries have other ways to keep time, which they take when these calls fail. */
static int unsupported(const char *what)
{
    static const char *latest;

    if (latest != what)
        warn("rank %d: %s is not supported, and fails", process_resident()->index, what);
    latest = what;
    return fail_with(ENOTSUP);
}

static bool is_valid(struct timeval span)
{
    return span.tv_sec >= 0 && span.tv_usec >= 0 && span.tv_usec < MICROSECONDS;
}

EXPORTED int setitimer(__itimer_which_t which, const struct itimerval *wanted,
                       struct itimerval *previous)
{
    static const struct itimerval disarmed;

    if (!signal_of(which) || !is_thread_of_rank())
        return REAL(setitimer)(which, wanted, previous);
    if (!wanted)
        wanted = &disarmed;
    if (!is_valid(wanted->it_value) || !is_valid(wanted->it_interval))
        return fail_with(EINVAL);

    struct itimerval old = exchange_alarm(which, wanted);
    if (previous)
        *previous = old;
    return 0;
}

EXPORTED int getitimer(__itimer_which_t which, struct itimerval *current)
{
    if (!signal_of(which) || !is_thread_of_rank())
        return REAL(getitimer)(which, current);
    *current = exchange_alarm(which, NULL);
    return 0;
}

EXPORTED unsigned alarm(unsigned seconds)
{
    const struct itimerval wanted = {.it_value = {seconds}};

    if (!is_thread_of_rank())
        return REAL(alarm)(seconds);

    double left = seconds_of(exchange_alarm(ITIMER_REAL, &wanted).it_value);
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

static bool is_simulated(clockid_t clock)
{
    return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC || clock == CLOCK_BOOTTIME ||
           clock == CLOCK_PROCESS_CPUTIME_ID ||
           (clock == CLOCK_THREAD_CPUTIME_ID && !process_resident()->thread.borrower);
}

static bool is_for_main_thread(const struct sigevent *event)
{
    pid_t thread = event->_sigev_un._tid;

    return event->sigev_notify == SIGEV_NONE || event->sigev_notify == SIGEV_SIGNAL ||
           (event->sigev_notify == SIGEV_THREAD_ID &&
            (thread == job_pid || thread == identity_of(process_resident())));
}

EXPORTED int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer)
{
    struct alarm model = {
        .is_posix = true, .clock = clock, .cause = {.si_signo = SIGALRM, .si_code = SI_TIMER}};

    if (!is_thread_of_rank())
        return REAL(timer_create)(clock, event, timer);
    if (!is_simulated(clock))
        return unsupported("timer_create on that clock");
    if (event && !is_for_main_thread(event))
        return unsupported("timer_create that notifies a thread");
    if (event && event->sigev_notify != SIGEV_NONE &&
        (event->sigev_signo <= 0 || event->sigev_signo >= NSIG))
        return fail_with(EINVAL);
    if (event)
        model.cause.si_signo = event->sigev_notify == SIGEV_NONE ? 0 : event->sigev_signo;

    struct alarm *alarm = alarm_create(model);
    alarm->cause.si_value = event ? event->sigev_value : (union sigval){.sival_ptr = alarm};
    *timer = alarm;
    return 0;
}

/* NULL for one of the kernel's. */
static struct alarm *alarm_of(timer_t timer)
{
    return is_thread_of_rank() ? alarm_find(timer, 0) : NULL;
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
    alarm_delete(alarm);
    return 0;
}

EXPORTED int timerfd_create(int clock, int flags)
{
    return is_thread_of_rank() ? unsupported("timerfd_create") : REAL(timerfd_create)(clock, flags);
}
