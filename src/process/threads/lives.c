#include "process/threads/lives.h"

#include "base/memory.h"
#include "process/carrier.h"
#include "process/console.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/threads/turns.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool keeps_masks;

/* One that has ended, until its stack has been left. */
static struct program_thread *departing;

static void change_mask(const struct program_thread *to, struct program_thread *from)
{
    if (UNLIKELY(keeps_masks))
        REAL(pthread_sigmask)(SIG_SETMASK, &to->mask, &from->mask);
}

static OPAQUE void arrive(struct program_thread *self)
{
    struct roster *roster = self->roster;

    self->fields.clock = fmax(self->fields.clock, engine_now);
    thread_take_name(self);
    thread_running = &roster->process->thread;
    carrier_enter(self->carrier);
    change_mask(self, &roster->main);
}

static OPAQUE void step_back(struct program_thread *self)
{
    change_mask(&self->roster->main, self);
    carrier_leave();
    thread_take_name(&self->roster->main);
}

/* Apart, since it uses the kernel thread's own variables. */
static OPAQUE void suspend_as_itself(struct program_thread *self)
{
    thread_running = &self->thread;
    thread_suspend(&self->thread);
}

static OPAQUE _Noreturn void exit_as_itself(struct program_thread *self)
{
    thread_running = &self->thread;
    thread_exit(&self->thread);
}

static void suspend_borrower(struct thread *lender)
{
    struct program_thread *self = CONTAINER_OF(lender->borrower, struct program_thread, thread);

    step_back(self);
    do
        suspend_as_itself(self);
    while (self->roster->is_ending && !self->is_exiting);
    arrive(self);
}

static OPAQUE void begin(struct program_thread *self)
{
    struct process *process = self->roster->process;

    fesetenv(&self->float_modes);
    turns_take(process);
    pthreads_listener->began(process);
    self->live(self);
}

static void body(struct thread *thread)
{
    struct program_thread *self = CONTAINER_OF(thread, struct program_thread, thread);

    arrive(self);
    begin(self);
}

static void prepare(struct thread *thread)
{
    struct program_thread *self = CONTAINER_OF(thread, struct program_thread, thread);

    if (thread->state == THREAD_NEW) {
        carrier_await_ready(self->carrier);
        self->fields.stack = self->carrier->stack;
        if (!thread->context.stack.bottom)
            thread->context.stack = self->carrier->stack;
    }
    process_visit(self->roster->process);
}

static void set_aside(void)
{
    process_visit(NULL);
    if (!departing)
        return;
    carrier_release(departing->carrier, departing->result);
    free(departing->thread.context.full);
    free(departing->part);
    free(departing);
    departing = NULL;
}

void thread_life_start(struct process *process, struct program_thread *thread)
{
    static const struct thread_kind kind = {body, prepare, set_aside};
    bool has_maker = thread_running == &process->thread;

    thread_suspend_borrower = suspend_borrower;
    thread_enrol(threads_open_roster(process), thread);
    thread->fields.clock = has_maker ? process->thread.clock : engine_now;
    fegetenv(&thread->float_modes);
    REAL(pthread_sigmask)(SIG_SETMASK, NULL, &thread->mask);
    thread_start(&thread->thread, &kind, thread->fields.stack, engine_now);
    if (has_maker)
        pthreads_listener->wakes(process, thread->part);
}

void thread_life_end(struct program_thread *self)
{
    struct roster *roster = self->roster;
    struct process *process = roster->process;

    turns_wake(process, self, INT_MAX);
    turns_wake(process, roster, INT_MAX);
    roster->ended_flops += pthreads_cpu_flops(process, false);
    pthreads_listener->ended(process);
    step_back(self);
    list_remove(&self->in_roster);
    roster->count--;
    turns_pass_on(roster);
    departing = self;
    exit_as_itself(self);
}

static void tell_end(struct process *process, void *unused)
{
    struct thread *borrower = process->thread.borrower;

    (void)unused;
    if (borrower && borrower->state != THREAD_NEW)
        pthreads_listener->ended(process);
}

void threads_tell_ends(struct process *process)
{
    pthreads_each(process, tell_end, NULL);
}

void threads_stop_others(struct process *process)
{
    struct program_thread *self = thread_with_name(process);
    struct roster *roster = self->roster;

    while (roster->is_ending)
        thread_suspend(&process->thread);
    roster->is_ending = self->is_exiting = true;
    event_cancel(&roster->turn);
    /* The engine cannot take back a thread that is ready. This one stops short of its program. */
    while (!thread_is_main(self) && process->thread.state == THREAD_READY)
        thread_nap(&process->thread, engine_now);
    threads_tell_ends(process);
    if (thread_is_main(self))
        return;
    event_cancel(&process->thread.alarm);
    roster->main.fields.clock = process->thread.clock;
    step_back(self);
}

void threads_keep_masks(void)
{
    struct process *self = process_running();

    if (!keeps_masks && self && self->has_threads)
        REAL(pthread_sigmask)(SIG_SETMASK, NULL, &roster_of(self)->main.mask);
    keeps_masks = true;
}

void thread_send(struct program_thread *thread, int number)
{
    if (number)
        sigaddset(&thread->signals_sent, number);
    else
        thread->is_cancelled = true;
    thread->has_news = true;
    turns_disturb(thread);
}

void thread_take_news(struct program_thread *self)
{
    bool is_cancelled = self->is_cancelled;

    self->has_news = self->is_cancelled = false;
    for (int number = 1; number < NSIG; number++) {
        if (sigismember(&self->signals_sent, number) == 1) {
            sigdelset(&self->signals_sent, number);
            raise(number);
        }
    }
    /* The C library has sent its signal to the carrier, if the thread was in a system call. */
    if (is_cancelled)
        REAL(syscall)(SYS_tgkill, job_pid, REAL(gettid)(), __SIGRTMIN);
}

static bool holds(const FILE *stream)
{
    const struct {
        int word, depth;
        void *owner;
    } *lock = stream->_lock;

    return lock->owner == (void *)pthread_self();
}

bool thread_holds_streams(void)
{
    return holds(console_output) || holds(console_errors);
}

void thread_let_streams_go(struct program_thread *self)
{
    FILE *const streams[] = {console_output, console_errors};

    for (size_t i = 0; i < LENGTH_OF(streams); i++)
        for (; holds(streams[i]); self->held_streams[i]++)
            REAL(funlockfile)(streams[i]);
}

void thread_take_streams_back(struct program_thread *self)
{
    FILE *const streams[] = {console_output, console_errors};

    for (size_t i = 0; i < LENGTH_OF(streams); i++)
        for (; self->held_streams[i] > 0; self->held_streams[i]--)
            REAL(flockfile)(streams[i]);
}
