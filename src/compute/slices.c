#include "compute/slices.h"

#include "base/message.h"
#include "compute/burst.h"
#include "compute/glance.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/threads/kernel_waits.h"
#include "process/threads/lives.h"
#include "settings/settings.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* A slice is this share of what its thread has computed since its last call, within bounds. */
static const double SLICE_SHARE = 0.02;

/* Seconds. An OpenMP team meets in our sight, and each change of thread costs it its cache. */
static const double SHORTEST_SLICE = 25e-6, USUAL_SLICE = 100e-6, SLICE_IN_TEAM = 1e-3;
static const double LONGEST_SLICE = 10e-3;

/* Seconds. An unmeasured thread that has run for so long may be waiting for another. */
static const double PATIENCE = 0.2;

/* Seconds, for which an OpenMP runtime may spin before it yields. */
static const double LONGEST_SPIN_IN_OPENMP = 200e-6;

enum {
    REPEATS_OF_A_SPIN = 6,
    CUTS_PER_SECOND_LOOK = 4,
    CALIBRATION_TICKS = 9
};

static struct {
    timer_t timer;
    bool exists;
    volatile double due; /* 0 unless it is set */
    double cpu_time;     /* when the latest tick went back to the program */
} ticks;

/* The seconds that the kernel takes to enter and leave the handler. */
static double tick_cost;

void (*slices_on_tick)(struct process *self, ucontext_t *registers, bool repeats);

static void set_timer(double seconds)
{
    struct itimerspec once = {.it_value.tv_nsec = (long)(1e9 * seconds)};

    if (!ticks.exists) {
        struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SLICE_SIGNAL};

        event._sigev_un._tid = REAL(gettid)();
        if (REAL(timer_create)(CLOCK_MONOTONIC, &event, &ticks.timer) != 0)
            die("cannot make a timer for the program's threads: %s", strerror(errno));
        ticks.exists = true;
    }
    ticks.due = seconds > 0 ? stopwatch_wall_time() + seconds : 0;
    REAL(timer_settime)(ticks.timer, 0, &once, NULL);
}

/* A helper that has long been blocked in the kernel may be noticed later. 0 if one is due. */
static double slice_beside_idle(const struct process *self, const struct roster *roster)
{
    double seconds = SLICE_SHARE * (self->thread.clock - roster->latest_watch);

    seconds = MIN(seconds, LONGEST_SLICE * burst_scale(self));
    return pthreads_rest_until(self, self->thread.clock + seconds) ? seconds / burst_scale(self)
                                                                   : 0;
}

static double slice_length(const struct process *self, const struct program_thread *thread)
{
    const struct roster *roster = thread->roster;
    double least = roster->has_team || !self->is_timed ? SLICE_IN_TEAM : USUAL_SLICE;

    if (thread->stretch.repeats > 0 || (thread->is_idle && thread->stretch.ticks > 0))
        return SHORTEST_SLICE + tick_cost;
    if (!pthreads_are_busy(self))
        return LONGEST_SLICE;
    if (roster->has_spun && self->is_timed)
        least = SHORTEST_SLICE;
    else if (self->is_timed)
        least = MAX(least, slice_beside_idle(self, roster));
    /* A tick would take a call of libm for the program's. */
    return MIN(MAX(least, SLICE_SHARE * thread->stretch.seconds), LONGEST_SLICE) + tick_cost;
}

static void plan_tick(const struct process *self, const struct program_thread *thread)
{
    if (thread_is_main(thread) && !pthreads_are_busy(self))
        return;

    double length = slice_length(self, thread);
    if (ticks.due == 0 || (!self->is_studied && ticks.due > stopwatch_wall_time() + 2 * length))
        set_timer(length);
}

void slices_hold(void)
{
    if (ticks.due > 0)
        set_timer(0);
}

void slices_execute(struct process *self, double flops)
{
    const struct roster *roster = roster_of(self);
    double alone = self->thread.clock + flops / self->cpu->spec->speed;
    bool has_rivals = pthreads_are_busy(self) && !pthreads_rest_until(self, alone);
    size_t rivals = has_rivals ? roster->count : 1;

    cpu_execute_on(roster->cores, rivals, &self->thread, flops);
    if (!self->thread.borrower && rivals > 1 && self->thread.clock > alone)
        turns_count_as_work(self, self->thread.clock - alone);
}

static void pay_burst(struct process *self, const void *caller, bool is_idle)
{
    struct burst_record burst = self->is_timed ? burst_read(self) : (struct burst_record){0};
    struct program_thread *thread = thread_with_name(self);
    bool was_in_vain = is_idle && thread->is_idle;

    self->in_program = false;
    if (is_idle && !thread->is_idle)
        thread->idle_since = self->thread.clock;
    thread->is_idle = is_idle;
    thread_let_streams_go(thread);
    if (!was_in_vain)
        watchers_alert_early(self, burst.cpu_seconds);
    burst.caller = caller;
    if (self->glances && thread_is_main(thread))
        glances_price(self, &burst);
    if (self->is_timed)
        burst_pay(self, &burst);
    if (self->glances && thread_is_main(thread))
        glances_settle(self, &burst);
    turns_pay_debt(self);
    if (!was_in_vain)
        watchers_alert(self);
}

static void end_burst(struct process *self, const void *caller, bool is_idle)
{
    int own_errno = errno;

    pay_burst(self, caller, is_idle);
    turns_take(self);
    errno = own_errno;
}

static void end_stretch(struct process *self)
{
    struct stretch_of_work *stretch = &thread_with_name(self)->stretch;

    stretch->seconds = 0;
    stretch->ticks = stretch->repeats = 0;
    stretch->visit.state = 0;
}

void slices_end_burst(struct process *self, const void *caller)
{
    end_burst(self, caller, false);
    end_stretch(self);
}

double slices_pause(struct process *self)
{
    self->in_program = false;
    return burst_stop(self);
}

void slices_go_on(struct process *self, double seconds)
{
    self->in_program = true;
    plan_tick(self, thread_with_name(self));
    stopwatch_start();
    stopwatch_add(seconds);
}

void slices_cut_at(struct process *self, double seconds)
{
    /* A tick's cost is known only roughly, so the next thread gets a whole slice without one. */
    slices_hold();
    stopwatch_start();
    stopwatch_add(seconds);
    pay_burst(self, (const void *)slices_cut_at, false);
    end_stretch(self);
}

void slices_begin_burst(struct process *self)
{
    struct program_thread *thread = thread_with_name(self);
    int own_errno = errno;

    self->in_program = false;
    turns_take(self);
    thread_take_streams_back(thread);
    /* A tick that came before this would be the last. */
    self->in_program = true;
    plan_tick(self, thread);
    if (thread->stretch.ticks > 0)
        ticks.cpu_time = stopwatch_cpu_time();
    errno = own_errno;
    if (self->is_timed)
        stopwatch_start();
    if (UNLIKELY(thread->has_news))
        thread_take_news(thread);
}

void slices_idle_in_openmp(struct process *self)
{
    stopwatch_discount(LONGEST_SPIN_IN_OPENMP);
    end_burst(self, __builtin_return_address(0), true);
    end_stretch(self);
    watchers_idle(self, true);
    burst_begin(self);
}

/* Whether its latest ticks have all found it in states that it was in just before. */
static bool spins(struct process *self, const ucontext_t *registers)
{
    struct stretch_of_work *stretch = &thread_with_name(self)->stretch;
    const struct stack *stack = &self->thread.context.stack;
    uint64_t state = registers_digest(registers, (uintptr_t)stack->bottom + stack->size);
    bool is_known = false;

    for (unsigned i = 0; i < stretch->ticks && i < REMEMBERED_STATES; i++)
        is_known |= stretch->states[i] == state;
    stretch->states[stretch->ticks++ % REMEMBERED_STATES] = state;
    stretch->repeats = is_known ? stretch->repeats + 1 : 0;
    return stretch->repeats >= REPEATS_OF_A_SPIN;
}

/*
 * Threads that spin for each other in turn never repeat a state from one slice to the next, and
 * each hand-over costs them a whole slice. Two ticks in a row show that, and their slices get
 * short.
 */
static bool looks_again(struct program_thread *thread)
{
    struct stretch_of_work *stretch = &thread->stretch;
    unsigned phase = stretch->ticks % CUTS_PER_SECOND_LOOK;

    if (phase == 2 && stretch->states[(stretch->ticks - 1) % REMEMBERED_STATES] ==
                          stretch->states[(stretch->ticks - 2) % REMEMBERED_STATES]) {
        thread->roster->has_spun = true;
        stretch->seconds = 0;
    }
    return phase == 1 && stretch->repeats == 0;
}

static void wait_for_another(struct process *self)
{
    struct watch watch = {.wait = {.stuck.call = "a long computation",
                                   .until = INFINITY,
                                   .is_work = true,
                                   .is_prompt = true},
                          .is_outside = true};

    watchers_wait(self, &watch);
}

static void cut(struct process *self, const ucontext_t *registers, double since)
{
    struct program_thread *thread = thread_with_name(self);
    struct system_call call;
    bool is_blocked = is_blocked_in_kernel(registers, &call);
    bool is_spinning = spins(self, registers) && !is_blocked;

    if (!is_blocked && self->is_timed && looks_again(thread)) {
        set_timer(SHORTEST_SLICE / 2 + tick_cost);
        ticks.cpu_time = stopwatch_cpu_time();
        stopwatch_leave_out(since);
        return;
    }
    stopwatch_leave_out(since);
    end_burst(self, (const void *)cut, is_blocked || is_spinning);
    thread->roster->has_spun |= is_spinning;
    if (is_blocked) {
        thread->stretch.seconds = thread->stretch.repeats = 0;
        kernel_wait_out(self, &call);
    } else if (is_spinning || was_cut_short_in_kernel(registers)) {
        watchers_idle(self, false);
    } else if (!self->is_timed && thread->stretch.seconds > PATIENCE && pthreads_are_busy(self)) {
        wait_for_another(self);
    }
    burst_begin(self);
}

bool slices_can_cut(const struct process *self)
{
    return process_is_on_own_stack(self) && !self->is_studied && !thread_holds_streams();
}

static bool may_cut(const struct process *self, const ucontext_t *registers, double progress)
{
    struct system_call call;

    if (!slices_can_cut(self) || !is_safe_point(registers))
        return false;
    if (is_blocked_in_kernel(registers, &call) || was_cut_short_in_kernel(registers))
        return true;
    /* The timer runs on while this machine runs another program, and that is no spin. */
    return is_in_own_code(registers) && progress > tick_cost + SHORTEST_SLICE / 4;
}

static void on_tick(int number, siginfo_t *cause, void *registers)
{
    struct process *self = process_running();

    (void)number, (void)cause;
    ticks.due = 0;
    if (!self || !self->has_threads || !self->in_program)
        return;

    double since = stopwatch_wall_time();
    int own_errno = errno;
    struct program_thread *thread = thread_with_name(self);
    double progress = thread->stretch.ticks > 0 ? stopwatch_cpu_time() - ticks.cpu_time : INFINITY;

    stopwatch_discount(tick_cost);
    if (may_cut(self, registers, progress)) {
        thread->stretch.seconds += progress < INFINITY ? progress : 0;
        cut(self, registers, since);
        if (slices_on_tick && self->is_timed && is_in_own_code(registers))
            slices_on_tick(self, registers, thread->stretch.repeats > 0);
    } else {
        set_timer(fmax(slice_length(self, thread), USUAL_SLICE));
        stopwatch_leave_out(since);
    }
    errno = own_errno;
}

/* The longest gap between two readings of the clock, while a tick comes. */
static double time_tick(void)
{
    double gap = 0;
    long readings = 0;

    set_timer(SHORTEST_SLICE);
    for (double before = stopwatch_wall_time(), due = 1; due > 0;) {
        due = ticks.due;

        double now = stopwatch_wall_time();
        gap = fmax(gap, now - before);
        before = now;
        readings++;
    }
    /* The tick may have come before the first. */
    return readings > 1 ? gap : INFINITY;
}

void slices_start(void)
{
    static bool has_started;
    struct sigaction action = {.sa_sigaction = on_tick,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    double least = USUAL_SLICE;
    sigset_t own;

    if (has_started)
        return;
    has_started = true;
    REAL(sigaction)(SLICE_SIGNAL, &action, NULL);
    sigemptyset(&own);
    sigaddset(&own, SLICE_SIGNAL);
    REAL(pthread_sigmask)(SIG_UNBLOCK, &own, NULL);
    for (int i = 0; i < CALIBRATION_TICKS; i++)
        least = fmin(least, time_tick());
    tick_cost = least;
}
