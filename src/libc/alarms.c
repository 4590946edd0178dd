/* alarm() and setitimer(), in simulated time. */
#include "libc/stand_in.h"

#include "base/memory.h"
#include "base/message.h"
#include "libc/signals.h"

#include <math.h>
#include <string.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

enum {
    MICROSECONDS = 1000000,
    TICK_NANOSECONDS = 1000000
};

struct alarm {
    struct event event;
    struct process *owner;
    double date, interval;
    /* The burst that the latest tick fell in: its simulated start, and the CPU time of its first.
     */
    double burst_date, first_tick;
};

double alarm_date(const struct process *process)
{
    const struct alarm *alarm = process->libc ? process->libc->alarm : NULL;

    return alarm && alarm->event.instant ? alarm->date : INFINITY;
}

void alarm_cancel(struct process *process)
{
    if (process->libc && process->libc->alarm)
        event_cancel(&process->libc->alarm->event);
}

static void on_date(struct event *event);

static void plan_next(struct alarm *alarm)
{
    event_cancel(&alarm->event);
    alarm->date += alarm->interval;
    if (alarm->interval > 0)
        event_schedule(&alarm->event, alarm->date, on_date);
}

static void on_date(struct event *event)
{
    struct alarm *alarm = CONTAINER_OF(event, struct alarm, event);

    plan_next(alarm);
    signals_post(alarm->owner, SIGALRM);
}

/* A loop that computes until its alarm goes off makes no call in which we could notice the date. */
static void on_tick(int number)
{
    struct process *self = process_running();
    struct timespec used;

    (void)number;
    if (!self || !self->in_program || isinf(alarm_date(self)))
        return;

    struct alarm *alarm = self->libc->alarm;
    REAL(clock_gettime)(CLOCK_THREAD_CPUTIME_ID, &used);
    double now = (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
    if (alarm->burst_date != self->thread.clock) {
        alarm->burst_date = self->thread.clock;
        alarm->first_tick = now;
    }
    if (alarm->burst_date + (now - alarm->first_tick) * burst_scale(self) < alarm->date)
        return;
    if (!self->is_timed)
        self->thread.clock = fmax(self->thread.clock, alarm->date);
    plan_next(alarm);
    signals_stop_if_fatal(SIGALRM);
    REAL(raise)(SIGALRM);
}

static void start_ticking(void)
{
    static bool is_ticking;
    struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_NODEFER};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = ALARM_TICK_SIGNAL};
    const struct timespec tick = {0, TICK_NANOSECONDS};
    timer_t timer;

    if (is_ticking)
        return;
    is_ticking = true;
    /* A rank that ran ahead would pass its alarm by. */
    processes_in_lockstep = true;
    event._sigev_un._tid = job_pid;
    REAL(sigaction)(ALARM_TICK_SIGNAL, &action, NULL);
    if (REAL(timer_create)(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        die("cannot make a timer for alarm(): %s", strerror(errno));
    timer_settime(timer, 0, &(struct itimerspec){tick, tick}, NULL);
}

static double seconds_of(struct timeval span)
{
    return (double)span.tv_sec + (double)span.tv_usec / MICROSECONDS;
}

static struct timeval span_of(double seconds)
{
    long long microseconds = llround(seconds * MICROSECONDS);

    return (struct timeval){microseconds / MICROSECONDS, microseconds % MICROSECONDS};
}

static struct itimerval read_alarm(const struct process *self)
{
    double left = alarm_date(self) - self->thread.clock;

    if (isinf(left))
        return (struct itimerval){0};
    return (struct itimerval){span_of(self->libc->alarm->interval),
                              span_of(fmax(left, 1.0 / MICROSECONDS))};
}

static void set_alarm(struct process *self, const struct itimerval *wanted)
{
    struct libc_state *state = libc_state_of(self);

    alarm_cancel(self);
    if (!timerisset(&wanted->it_value))
        return;
    if (!state->alarm)
        state->alarm = allocate(1, sizeof *state->alarm);
    *state->alarm = (struct alarm){.owner = self,
                                   .date = self->thread.clock + seconds_of(wanted->it_value),
                                   .interval = seconds_of(wanted->it_interval),
                                   .burst_date = -1};
    event_schedule(&state->alarm->event, state->alarm->date, on_date);
    start_ticking();
}

/* `wanted` may be NULL. */
static struct itimerval exchange_alarm(const struct itimerval *wanted)
{
    struct process *interrupted = burst_interrupt();

    if (interrupted && !isinf(alarm_date(interrupted)))
        thread_catch_up(&interrupted->thread);

    struct itimerval previous = read_alarm(process_loaded);
    if (wanted)
        set_alarm(process_loaded, wanted);
    burst_resume(interrupted);
    return previous;
}

static void warn_of_real_timer(const char *function)
{
    static bool has_warned;

    if (process_loaded && !in_forked_child && !has_warned) {
        has_warned = true;
        warn("rank %d called %s, whose timer runs in real time and is not the rank's own",
             process_loaded->index, function);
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

EXPORTED int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer)
{
    warn_of_real_timer("timer_create");
    return REAL(timer_create)(clock, event, timer);
}

EXPORTED int timerfd_create(int clock, int flags)
{
    warn_of_real_timer("timerfd_create");
    return REAL(timerfd_create)(clock, flags);
}
