#include "engine/thread.h"

#include "base/memory.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

struct thread *thread_running;
bool threads_outgrow_cache;
void (*thread_suspend_borrower)(struct thread *lender);

enum {
    /* Of a stack: the frames that a call returns through, and those that the next one will make. */
    USUAL_FRAME_LINES = 10,
    DEEP_FRAME_LINES = 18,
    NEXT_CALL_LINES = 6,
    FIRST_FRAME_LINES = 24,
    OWNER_LINES = 6, /* of a thread, and what follows it in its process */
    STACKS_FETCHED_AT_ONCE = 8,
    THREADS_FETCHED_AHEAD = 12,
    MOST_THREADS_IN_CACHE = 32
};

/* A ring, whose size is a power of two. Unlike a list, it shows who comes later. */
static struct {
    struct thread **threads;
    size_t first, end, size;
} ready;

static struct thread **ready_at(size_t turn)
{
    return &ready.threads[turn & (ready.size - 1)];
}

static void grow_ring(void)
{
    size_t size = ready.size ? 2 * ready.size : 1;
    struct thread **threads = allocate(size, sizeof(void *));

    for (size_t turn = ready.first; turn < ready.end; turn++)
        threads[turn & (size - 1)] = *ready_at(turn);
    free(ready.threads);
    ready.threads = threads;
    ready.size = size;
}

static COLD void enqueue_in_larger_ring(struct thread *thread)
{
    grow_ring();
    *ready_at(ready.end++) = thread;
}

static inline void enqueue(struct thread *thread)
{
    if (UNLIKELY(ready.end - ready.first == ready.size))
        enqueue_in_larger_ring(thread);
    else
        *ready_at(ready.end++) = thread;
}

/* Each stack costs a walk of the page tables, and the processor can make a few at once. */
static __attribute__((noinline)) void prefetch_coming_threads(void)
{
    size_t count = ready.end - ready.first;

    if (count > THREADS_FETCHED_AHEAD)
        prefetch_lines(*ready_at(ready.first + THREADS_FETCHED_AHEAD), OWNER_LINES);
    if (ready.first % STACKS_FETCHED_AT_ONCE == 0)
        for (size_t i = 1; i <= STACKS_FETCHED_AT_ONCE && i < count; i++)
            context_prefetch(&(*ready_at(ready.first + i))->context, 0, 1);

    const struct thread *next = *ready_at(ready.first);
    const struct stack *stack = &next->context.stack;
    uintptr_t top = (uintptr_t)stack->bottom + stack->size;
    if (next->state == THREAD_NEW)
        prefetch_lines((const void *)(top - (size_t)FIRST_FRAME_LINES * CACHE_LINE),
                       FIRST_FRAME_LINES);
    else
        context_prefetch(&next->context, NEXT_CALL_LINES, DEEP_FRAME_LINES);
}

void thread_resume(struct thread *thread)
{
    if (UNLIKELY(thread->state != THREAD_SUSPENDED))
        return;
    thread->state = THREAD_READY;
    if (UNLIKELY(threads_outgrow_cache) && !threads_are_ready())
        context_prefetch(&thread->context, 0, USUAL_FRAME_LINES);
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
    static size_t started;

    threads_outgrow_cache = ++started > MOST_THREADS_IN_CACHE;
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
    return ready.first != ready.end;
}

/* The switch stays inside this one frame: see registers.h. */
void threads_run(bool (*advance)(void))
{
    for (;;) {
        while (!threads_are_ready()) {
            if (!advance())
                return;
        }

        struct thread *thread = *ready_at(ready.first++);
        bool is_new = thread->state == THREAD_NEW;

        if (UNLIKELY(threads_outgrow_cache) && threads_are_ready())
            prefetch_coming_threads();
        thread->kind->prepare(thread);
        thread->state = THREAD_RUNNING;
        thread_running = thread;
        if (UNLIKELY(is_new))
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
