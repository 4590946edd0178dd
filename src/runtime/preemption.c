#include "runtime/preemption.h"

#include "base/message.h"
#include "compute/burst.h"
#include "compute/pace/backing.h"
#include "compute/traffic/probe.h"
#include "process/image/real.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/safe_point.h"
#include "process/threads/pthreads.h"
#include "process/ticker.h"
#include "settings/settings.h"

#include <errno.h>
#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

/* Seconds of CPU time. Once one rank has had to give way, the next is likely to do the same. */
static const double SLOW_TICK = 0.1, QUICK_TICK = 0.004;
static const double FIRST_PATIENCE = 1, LATER_PATIENCE = 0.02;

/* Ranks that run in turns hold their temporary memory all at once: a second more for this much. */
static const double BYTES_PER_SECOND = 16 << 20;

static struct ticker ticker;
static struct sigaction usual_action;
static size_t waiting_count, stopped_count;

/* The stretch for which one rank has run with nothing else happening. */
static struct {
    const struct process *rank;
    double date;
    double started_at, patience;
    long faults_before;
} turn;

static double seconds_of(struct timeval span)
{
    return (double)span.tv_sec + 1e-6 * (double)span.tv_usec;
}

/* The point at which it happens depends on real time, and must not show in the result. */
static bool may_give_way(const struct process *self)
{
    return settings.simulate_computation && settings.privatize && settings.compute_noise == 0 &&
           self->is_timed && !self->open_samples;
}

static _Noreturn void stop_for_good(struct process *self)
{
    self->in_program = false;
    stopped_count++;
    for (;;)
        thread_suspend(&self->thread);
}

/* Each turn is as long as all before it, so that a long burst is cut in few places. */
static void give_way(struct process *self, double patience)
{
    burst_end(self);
    waiting_count++;
    thread_catch_up(&self->thread);
    waiting_count--;
    turn.rank = NULL;
    turn.patience = 2 * patience;
    burst_begin(self);
}

/* Whether most recent ticks have found it in one state, which nothing of its own can change. */
static bool spins(const struct process *self, const ucontext_t *registers)
{
    enum {
        TICKS = 20
    };
    static uint64_t digests[TICKS];
    static unsigned count;
    const struct stack *stack = &self->thread.context.stack;
    uint64_t digest = registers_digest(registers, (uintptr_t)stack->bottom + stack->size);
    int repeats = 0;

    digests[count++ % TICKS] = digest;
    for (int i = 0; i < TICKS; i++)
        repeats += digests[i] == digest;
    return repeats > TICKS / 2 && !(self->libc && self->libc->alarms);
}

/* Only a signal can end its loop, so it may as well sleep, for longer each time. */
static void let_others_run(struct process *self)
{
    self->in_program = false;
    self->is_napping = true;
    waiting_count++;
    thread_nap(&self->thread, 2 * self->thread.clock + 1);
    waiting_count--;
    self->is_napping = false;
    burst_begin(self);
}

static void interrupt(struct process *self, const ucontext_t *registers)
{
    if (processes_are_failing)
        stop_for_good(self);
    if (pthreads_are_busy(self) || self->thread.borrower)
        return; /* its slices see to that */
    if (may_give_way(self) && !processes_share_memory) {
        give_way(self, turn.patience);
        return;
    }
    if (!spins(self, registers))
        return;
    /* If it went on, it would be charged for a wait that has nothing to do with the real one. */
    if (processes_share_memory || !settings.privatize)
        die("rank %d spins with no call, in a job that shares memory. No other rank can run "
            "meanwhile: call MPI_Win_sync or sched_yield in the loop",
            self->index);
    if (engine_next_date() < INFINITY)
        let_others_run(self);
}

static void on_rank_stack(int number, siginfo_t *cause, void *registers)
{
    struct process *self = process_running();
    int own_errno = errno;

    REAL(sigaction)(number, &usual_action, NULL);
    ticker_take(cause, registers);
    if (self && self->in_program && process_is_on_own_stack(self) && is_in_own_code(registers))
        interrupt(self, registers);
    errno = own_errno;
}

/* The tick has the alternate stack, where no rank can be suspended. This signal comes after it. */
static void interrupt_rank(void)
{
    struct sigaction action = {.sa_sigaction = on_rank_stack,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};

    REAL(sigaction)(TICK_SIGNAL, &action, &usual_action);
    REAL(raise)(TICK_SIGNAL);
}

static bool is_overdue(const struct process *self)
{
    static long faults_at_last_tick;
    struct rusage use;

    REAL(getrusage)(RUSAGE_THREAD, &use);

    double now = seconds_of(use.ru_utime) + seconds_of(use.ru_stime);
    if (!self || turn.rank != self || turn.date != engine_now) {
        /* A rank that has just come back from giving way has left its own figure. */
        if (turn.rank || turn.patience == 0)
            turn.patience = waiting_count + stopped_count > 0 ? LATER_PATIENCE : FIRST_PATIENCE;
        turn.rank = self;
        turn.date = engine_now;
        turn.started_at = now;
        turn.faults_before = faults_at_last_tick;
    }
    faults_at_last_tick = use.ru_minflt;

    double seconds = now - turn.started_at;
    double taken_bytes = (double)(use.ru_minflt - turn.faults_before) * getpagesize();
    if (processes_are_failing)
        return seconds > (stopped_count > 0 ? LATER_PATIENCE : FIRST_PATIENCE);
    return self && seconds > turn.patience + taken_bytes / BYTES_PER_SECOND;
}

static void on_tick(const ucontext_t *registers)
{
    const struct process *self = process_running();
    bool is_due = is_overdue(self);

    (void)registers;
    if (self && self->in_program && self->is_timed && !probe_is_timing())
        backing_refill_at_home();
    ticker_plan(&ticker, is_due || waiting_count + stopped_count > 0
                             ? QUICK_TICK
                             : backing_next_pause(SLOW_TICK));
    probes_reopen_window();
    if (is_due && self && self->in_program)
        interrupt_rank();
}

void preemption_start(void)
{
    ticker_create(&ticker, CLOCK_THREAD_CPUTIME_ID, on_tick);
    ticker_plan(&ticker, backing_next_pause(SLOW_TICK));
}

bool preemption_has_stopped_ranks(void)
{
    return stopped_count > 0;
}
