#include "libc/stand_in.h"

#include "base/memory.h"
#include "base/message.h"
#include "compute/slices.h"
#include "libc/threads/early.h"
#include "libc/threads/lives.h"
#include "process/carrier.h"
#include "process/safe_point.h"
#include "process/threads/lives.h"

#include <stdlib.h>
#include <ucontext.h>

enum {
    SIDE_STACK_BYTES = 256 << 10,
    NANOSECONDS_BETWEEN_TRIES = 100000,
    MOST_TRIES = 100000,
};

struct early_thread {
    struct early_thread *next;
    struct program_thread *thread;
    struct carrier *carrier;
    atomic_bool has_ended;
    void *result;
    ucontext_t start, interrupted, asleep;
    char sleepers_stack[SIDE_STACK_BYTES];
};

static struct early_thread *_Atomic early_threads;
static pthread_key_t own_record;

static struct early_thread *own(void)
{
    return early_threads ? pthread_getspecific(own_record) : NULL;
}

bool early_thread_is_caller(void)
{
    return own() != NULL;
}

void early_thread_note_result(void *result)
{
    if (own())
        own()->thread->result = result;
}

static void end(struct program_thread *thread)
{
    if (on_simulation_thread)
        thread_finish(thread);
    own()->result = thread->result;
    setcontext(&own()->start);
}

static void *run(void *value)
{
    struct early_thread *self = value;
    volatile bool has_run = false;

    pthread_setspecific(own_record, self);
    carrier_describe_self(self->carrier);
    getcontext(&self->start);
    if (!has_run) {
        has_run = true;
        thread_run_body(self->thread, end);
    }
    self->has_ended = true;
    return self->result;
}

int early_thread_start(pthread_t *handle, const pthread_attr_t *attributes,
                       struct program_thread *thread)
{
    struct early_thread *early = allocate_zeroed(1, sizeof *early);

    if (!early_threads)
        REAL(pthread_key_create)(&own_record, NULL);
    early->thread = thread;
    early->carrier = thread->carrier = allocate_zeroed(1, sizeof *thread->carrier);
    early->carrier->image = image_here();
    early->next = early_threads;
    while (!atomic_compare_exchange_weak(&early_threads, &early->next, early))
        continue;

    int error = REAL(pthread_create)(&early->carrier->handle, attributes, run, early);
    early->has_ended = early->has_ended || error;
    *handle = early->carrier->handle;
    return error;
}

static void sleep_aside(void)
{
    struct early_thread *self = own();

    self->result = carrier_sleep(self->carrier);
    setcontext(&self->start);
}

/* The kernel thread goes to sleep on another stack, and the simulation's returns in its place. */
static void on_stop(int number, siginfo_t *cause, void *registers)
{
    struct early_thread *self = own();
    int own_errno = errno;

    (void)number, (void)cause;
    if (!self || self->has_ended || !is_safe_point(registers))
        return;
    getcontext(&self->asleep);
    self->asleep.uc_stack = (stack_t){.ss_sp = self->sleepers_stack, .ss_size = SIDE_STACK_BYTES};
    makecontext(&self->asleep, sleep_aside, 0);
    swapcontext(&self->interrupted, &self->asleep);

    /* The return from the handler sets both. */
    ucontext_t *restored = registers;
    sigaltstack(NULL, &restored->uc_stack);
    REAL(pthread_sigmask)(SIG_SETMASK, NULL, &restored->uc_sigmask);
    burst_begin(self->thread->roster->process);
    errno = own_errno;
}

static void stop_one(struct early_thread *early)
{
    const struct timespec pause = {.tv_nsec = NANOSECONDS_BETWEEN_TRIES};

    for (int tries = 0; !early->has_ended && !early->carrier->is_ready; tries++) {
        if (tries == MOST_TRIES)
            die("a thread that a library's constructor has started cannot be paused. It blocks "
                "signal %d, or stays in the C library",
                SLICE_SIGNAL);
        if (early->carrier->id)
            REAL(tgkill)(job_pid, early->carrier->id, SLICE_SIGNAL);
        REAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, &pause, NULL);
    }
}

void early_threads_stop(void)
{
    struct sigaction action = {.sa_sigaction = on_stop, .sa_flags = SA_SIGINFO | SA_RESTART};

    if (early_threads)
        REAL(sigaction)(SLICE_SIGNAL, &action, NULL);
    /* One may start another meanwhile. */
    for (struct early_thread *seen = NULL; seen != early_threads;) {
        seen = early_threads;
        for (struct early_thread *early = seen; early; early = early->next)
            stop_one(early);
    }
}

static void go_on(struct program_thread *thread)
{
    struct early_thread *self = own();

    (void)thread;
    REAL(pthread_sigmask)(SIG_SETMASK, NULL, &self->interrupted.uc_sigmask);
    setcontext(&self->interrupted);
}

void early_threads_adopt(struct process *first)
{
    for (struct early_thread *early = early_threads; early; early = early->next) {
        struct program_thread *thread = early->thread;

        if (early->has_ended)
            continue;
        slices_start();
        thread_notice_maker(first, (const void *)thread->body);
        thread->live = go_on;
        thread->fields.stack =
            (struct stack){allocate(SIDE_STACK_BYTES, 1), SIDE_STACK_BYTES, GUARD_PROTECTION};
        thread_life_start(first, thread);
    }
}
