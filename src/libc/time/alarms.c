#include "libc/stand_in.h"

#include "base/memory.h"
#include "base/message.h"
#include "libc/time/alarms.h"
#include "libc/time/clocks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TICK_NANOSECONDS = 1000000
};

/* Seconds. It is what an alarm that is due has left. */
static const double LEAST_LEFT = 1e-6;

/* The burst that the latest tick fell in: its simulated start, and the CPU time of its first. */
static struct {
    const struct process *rank;
    double date, first_tick;
} ticked;

static struct alarm *alarms_of(const struct process *process)
{
    return process->libc ? process->libc->alarms : NULL;
}

static bool counts_computation(const struct alarm *alarm)
{
    return clocks_count_computation(alarm->clock);
}

static void note_next(const struct process *owner)
{
    double date = INFINITY;

    for (const struct alarm *alarm = alarms_of(owner); alarm; alarm = alarm->next)
        if (alarm->date < INFINITY)
            date = fmin(date, counts_computation(alarm) ? 0 : alarm->date);
    owner->libc->next_alarm = (struct next_alarm){date < INFINITY, date};
}

struct alarm *alarm_create(struct alarm model)
{
    struct alarm *alarm = duplicate(&model, 1, sizeof model);
    struct libc_state *state = libc_state_in_use();

    alarm->owner = process_resident();
    alarm->date = INFINITY;
    signals_expect_relays(alarm->owner);
    alarm->next = state->alarms;
    state->alarms = alarm;
    return alarm;
}

void alarm_delete(struct alarm *alarm)
{
    struct process *interrupted = burst_interrupt();

    if (interrupted)
        thread_catch_up(&interrupted->thread);

    struct alarm **link = &alarm->owner->libc->alarms;
    while (*link != alarm)
        link = &(*link)->next;
    *link = alarm->next;
    event_cancel(&alarm->event);
    note_next(alarm->owner);
    free(alarm);
    burst_resume(interrupted);
}

struct alarm *alarm_find(const void *address, int number)
{
    struct alarm *alarm = alarms_of(process_resident());

    while (alarm && (alarm->is_posix ? alarm != address : alarm->cause.si_signo != number))
        alarm = alarm->next;
    return alarm;
}

void alarms_cancel(struct process *process)
{
    for (struct alarm *alarm = alarms_of(process); alarm; alarm = alarm->next)
        event_cancel(&alarm->event);
}

static void on_date(struct event *event);

static double now_for(const struct alarm *alarm)
{
    return counts_computation(alarm) ? clocks_computed(alarm->owner, alarm->clock)
                                     : alarm->owner->thread.clock;
}

/* Infinite while it is not set. */
static double time_left(const struct alarm *alarm)
{
    return alarm->date - now_for(alarm);
}

/* The engine knows nothing of CPU clocks: on_tick() watches those. */
static void plan(struct alarm *alarm, double date)
{
    event_cancel(&alarm->event);
    alarm->date = date;
    note_next(alarm->owner);
    if (date < INFINITY && !counts_computation(alarm))
        event_schedule(&alarm->event, date, on_date);
}

static void plan_next(struct alarm *alarm)
{
    plan(alarm, alarm->interval > 0 ? alarm->date + alarm->interval : INFINITY);
}

static void on_date(struct event *event)
{
    struct alarm *alarm = CONTAINER_OF(event, struct alarm, event);

    plan_next(alarm);
    if (alarm->cause.si_signo == 0)
        return;
    signals_note_cause(alarm->owner, &alarm->cause);
    signals_post(alarm->owner, alarm->cause.si_signo);
}

static struct alarm *first_to_ring(const struct process *process)
{
    struct alarm *first = NULL;

    for (struct alarm *alarm = alarms_of(process); alarm; alarm = alarm->next)
        if (alarm->cause.si_signo && time_left(alarm) < (first ? time_left(first) : INFINITY))
            first = alarm;
    return first;
}

/* A loop that computes until its alarm goes off makes no call in which we could notice the date. */
static void on_tick(int number)
{
    struct process *self = process_running();
    struct alarm *alarm = self && self->in_program ? first_to_ring(self) : NULL;
    struct timespec used;

    (void)number;
    if (!alarm)
        return;
    REAL(clock_gettime)(CLOCK_THREAD_CPUTIME_ID, &used);
    double now = (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
    if (ticked.rank != self || ticked.date != self->thread.clock) {
        ticked.rank = self;
        ticked.date = self->thread.clock;
        ticked.first_tick = now;
    }

    double left = fmax(time_left(alarm), 0);
    if ((now - ticked.first_tick) * burst_scale(self) < left)
        return;
    if (!self->is_timed) {
        self->thread.clock += left;
        self->flops_done += counts_computation(alarm) ? left * self->cpu->spec->speed : 0;
    }
    plan_next(alarm);
    signals_relay(self, &alarm->cause);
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
    event._sigev_un._tid = job_pid;
    REAL(sigaction)(ALARM_TICK_SIGNAL, &action, NULL);
    if (REAL(timer_create)(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        die("cannot make a timer for alarm(): %s", strerror(errno));
    REAL(timer_settime)(timer, 0, &(struct itimerspec){tick, tick}, NULL);
}

struct alarm_setting alarm_exchange(struct alarm *alarm, const struct alarm_setting *wanted)
{
    struct alarm_setting previous = {0};
    struct process *interrupted = burst_interrupt();

    if (interrupted && alarm->event.instant)
        thread_catch_up(&interrupted->thread);
    if (alarm->date < INFINITY)
        previous = (struct alarm_setting){fmax(time_left(alarm), LEAST_LEFT), alarm->interval};
    if (wanted) {
        alarm->interval = wanted->interval;
        plan(alarm, wanted->left > 0 ? now_for(alarm) + wanted->left : INFINITY);
    }
    if (wanted && wanted->left > 0)
        start_ticking();
    burst_resume(interrupted);
    return previous;
}
