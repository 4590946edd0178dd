#include "engine/thread.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

struct thread *thread_running;
void (*thread_suspend_borrower)(struct thread *lender);

static struct {
    struct thread *first;
    struct thread **end;
} ready = {.end = &ready.first};

static void enqueue(struct thread *thread)
{
    thread->next_ready = NULL;
    *ready.end = thread;
    ready.end = &thread->next_ready;
}

void thread_resume(struct thread *thread)
{
    if (thread->state != THREAD_SUSPENDED)
        return;
    thread->state = THREAD_READY;
    enqueue(thread);
}

static void on_birth(struct event *alarm)
{
    enqueue(CONTAINER_OF(alarm, struct thread, alarm));
}

static void on_alarm(struct event *alarm)
{
    thread_resume(CONTAINER_OF(alarm, struct thread, alarm));
}

void thread_start(struct thread *thread, const struct thread_kind *kind, struct stack stack,
                  double date)
{
    *thread = (struct thread){.clock = date, .kind = kind, .context.stack = stack};
    if (date > engine_now)
        event_schedule(&thread->alarm, date, on_birth);
    else
        enqueue(thread);
}

void thread_suspend(struct thread *self)
{
    int own_errno = errno;

    if (UNLIKELY(self->borrower)) {
        thread_suspend_borrower(self);
        return;
    }
    self->state = THREAD_SUSPENDED;
    context_leave(&self->context);
    if (self->clock < engine_now)
        self->clock = engine_now;
    errno = own_errno;
}

void thread_catch_up(struct thread *self)
{
    if (self->clock <= engine_now)
        return;
    if (self->clock < engine_next_date()) {
        engine_now = self->clock;
        return;
    }

    struct event *alarm = &thread_itself(self)->alarm;
    event_schedule(alarm, self->clock, on_alarm);
    do
        thread_suspend(self);
    while (alarm->instant);
}

void thread_nap(struct thread *self, double date)
{
    if (date < engine_next_date()) {
        self->clock = engine_now = date;
        return;
    }

    struct event *alarm = &thread_itself(self)->alarm;
    if (date < INFINITY)
        event_schedule(alarm, date, on_alarm);
    thread_suspend(self);
    event_cancel(alarm);
}

void thread_exit(struct thread *self)
{
    self->state = THREAD_ENDED;
    context_leave_for_good(&self->context);
}

static void thread_entry(void)
{
    struct thread *self = thread_running;

    errno = 0;
    self->kind->body(self);
    thread_exit(self);
}

bool threads_are_ready(void)
{
    return ready.first != NULL;
}

/* The switch stays inside this one frame: see registers.h. */
void threads_run(bool (*advance)(void))
{
    for (;;) {
        while (!ready.first) {
            if (!advance())
                return;
        }

        struct thread *thread = ready.first;
        bool is_new = thread->state == THREAD_NEW;

        ready.first = thread->next_ready;
        if (!ready.first)
            ready.end = &ready.first;
        else
            context_prefetch(&ready.first->context);
        thread->kind->prepare(thread);
        thread->state = THREAD_RUNNING;
        thread_running = thread;
        if (is_new)
            context_begin(&thread->context, thread_entry);
        else
            context_continue(&thread->context);
        /* The crash report finds the running thread, and sees why. */
        if (UNLIKELY(thread->context.stack.guard == GUARD_CANARY) &&
            stack_was_overrun(&thread->context.stack))
            abort();
        thread_running = NULL;
        if (thread->kind->set_aside)
            thread->kind->set_aside();
    }
}
