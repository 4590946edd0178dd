#include "libc/stand_in.h"

#include "base/memory.h"
#include "base/message.h"
#include "libc/time/alarms.h"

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

struct alarm *alarm_create(void)
{
    struct process *resident = process_resident();
    struct libc_state *state = libc_state_in_use();
    struct alarm alarm = {.next = state->alarms, .owner = resident, .cause.si_signo = SIGALRM};

    signals_expect_relays(resident);
    state->alarms = duplicate(&alarm, 1, sizeof alarm);
    return state->alarms;
}

void alarm_delete(struct alarm *alarm)
{
    struct alarm **link = &alarm->owner->libc->alarms;

    while (*link != alarm)
        link = &(*link)->next;
    *link = alarm->next;
    event_cancel(&alarm->event);
    free(alarm);
}

void alarms_cancel(struct process *process)
{
    for (struct alarm *alarm = alarms_of(process); alarm; alarm = alarm->next)
        event_cancel(&alarm->event);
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
    if (alarm->cause.si_signo == 0)
        return;
    signals_note_cause(alarm->owner, &alarm->cause);
    signals_post(alarm->owner, alarm->cause.si_signo);
}

static struct alarm *first_to_ring(const struct process *process)
{
    struct alarm *first = NULL;

    for (struct alarm *alarm = alarms_of(process); alarm; alarm = alarm->next)
        if (alarm->event.instant && alarm->cause.si_signo && (!first || alarm->date < first->date))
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
    if (ticked.date + (now - ticked.first_tick) * burst_scale(self) < alarm->date)
        return;
    if (!self->is_timed)
        self->thread.clock = fmax(self->thread.clock, alarm->date);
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
    /* A rank that ran ahead would pass its alarm by. */
    processes_in_lockstep = true;
    event._sigev_un._tid = job_pid;
    REAL(sigaction)(ALARM_TICK_SIGNAL, &action, NULL);
    if (REAL(timer_create)(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        die("cannot make a timer for alarm(): %s", strerror(errno));
    REAL(timer_settime)(timer, 0, &(struct itimerspec){tick, tick}, NULL);
}

struct alarm_setting alarm_exchange(struct alarm *alarm, const struct alarm_setting *wanted)
{
    struct process *interrupted = burst_interrupt();
    const struct thread *thread = &alarm->owner->thread;
    struct alarm_setting previous = {0};

    if (interrupted && alarm->event.instant)
        thread_catch_up(&interrupted->thread);
    if (alarm->event.instant)
        previous =
            (struct alarm_setting){fmax(alarm->date - thread->clock, LEAST_LEFT), alarm->interval};
    if (wanted)
        event_cancel(&alarm->event);
    if (wanted && wanted->left > 0) {
        alarm->date = thread->clock + wanted->left;
        alarm->interval = wanted->interval;
        event_schedule(&alarm->event, alarm->date, on_date);
        start_ticking();
    }
    burst_resume(interrupted);
    return previous;
}
