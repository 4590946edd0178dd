#include "workers/recall.h"

#include "base/message.h"
#include "base/signal_mask.h"
#include "compute/pace/backing.h"
#include "compute/pace/stopwatch.h"
#include "compute/traffic/probe.h"
#include "process/copies/loader.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/safe_point.h"
#include "process/signals.h"
#include "workers/crowding.h"
#include "workers/departure.h"
#include "workers/legs.h"

#include <errno.h>
#include <fenv.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Seconds of a thread's CPU time. */
static const double TICK = 4e-3;

/* A burst that is cut holds on to its temporary arrays, so none is while the others have work. */
static const double LONGEST_LEG_OF_CHIEF = 0.1;

/* Each thread has one timer, as the second of two at one tick would find a handler interrupted. */
enum ticker_place {
    AT_HOME,
    ON_WORKER
};

void (*recalls_sample)(struct process *self, ucontext_t *registers, double seconds);

/* The way out of a handler restores these, which must be those of the thread that takes it. */
static void adopt_frame(ucontext_t *registers)
{
    signal_mask_change(SIG_BLOCK, NULL, &registers->uc_sigmask);
    sigaltstack(NULL, &registers->uc_stack);
    registers->uc_stack.ss_flags &= ~SS_ONSTACK;
}

/* Whether the last tick found the same burst. */
static bool lingers(const struct process *self)
{
    static const struct process *latest;
    static double clock;
    bool is_same = self == latest && self->thread.clock == clock;

    latest = self;
    clock = self->thread.clock;
    return is_same;
}

static double leg_so_far(const struct outing *outing)
{
    return stopwatch_cpu_time() - outing->cpu_time_at_start;
}

/* A worker looks by itself, as the simulation's thread may be in a long burst. */
static bool is_in_crowd(const struct outing *outing)
{
    double seconds = outing->burst.spent + leg_so_far(outing);

    return seconds >= outing->burst.crowding_limit && crowding_is_likely();
}

static bool should_move(const struct process *self, const siginfo_t *cause)
{
    if (cause->si_code != SI_TIMER)
        return lane_away;
    if (cause->si_value.sival_int == ON_WORKER)
        return lane_away && is_in_crowd(self->outing);
    if (!lingers(self))
        return false;
    return !lane_away || crew_queued_count() == 0 ||
           leg_so_far(self->outing) > LONGEST_LEG_OF_CHIEF || is_in_crowd(self->outing);
}

/*
 * A tick sends away a long burst that was not foreseen, or that a call has brought home. It also
 * frees the simulation's thread from one that it runs as a worker.
 */
static void consider_moving(const siginfo_t *cause, ucontext_t *registers)
{
    struct process *self = lane_away ? lane_away->image->resident : process_running();

    if (cause->si_code == SI_TIMER && lane_away && cause->si_value.sival_int == ON_WORKER &&
        recalls_sample)
        recalls_sample(self, registers, TICK * (1 + cause->si_overrun));
    if (!self || !self->has_lane || loader_lock_depth > 0 || !is_in_own_code(registers))
        return;
    /* Outside a leg, libm may be serving our own decision to leave, or the way there and back. */
    if (lane_away ? !leg_is_under_way(self->outing) : is_in_mathematics(registers))
        return;
    if (!lane_away)
        departures_wake();
    if (!should_move(self, cause))
        return;
    if (lane_away) {
        leg_end();
        if (self->has_signals_due)
            signals_take_due(self);
    }
    departure_in_mid_burst(self);
    adopt_frame(registers);
}

static void refill_pages_in_leg(void)
{
    struct outing *outing = lane_away->image->resident->outing;

    if (!leg_is_under_way(outing) || !backing_is_low())
        return;

    struct leg_pause pause = leg_pause(outing);
    backing_refill();
    leg_go_on(outing, pause);
}

static void on_recall(int number, siginfo_t *cause, void *registers)
{
    int own_errno = errno;

    (void)number;
    if (lane_away && cause->si_code == SI_TIMER)
        refill_pages_in_leg();
    consider_moving(cause, registers);
    if (!lane_away && cause->si_code == SI_TIMER && cause->si_value.sival_int == AT_HOME)
        probes_follow_tick(registers);
    errno = own_errno;
}

static void bring_fault_home(ucontext_t *registers)
{
    struct process *self = lane_away->image->resident;

    signal_mask_change(SIG_SETMASK, &registers->uc_sigmask, NULL);
    self->outing->has_taken_signal_stack = true;
    leg_end();
    /* One that handles its faults is likely to have many. */
    self->ties++;
    adopt_frame(registers);
}

static void start_ticks(enum ticker_place place, double seconds)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = RECALL_SIGNAL,
                             .sigev_value.sival_int = place};
    const struct timespec period = {.tv_nsec = (long)(1e9 * seconds)};
    timer_t timer = NULL;

    event._sigev_un._tid = REAL(gettid)();
    if (REAL(timer_create)(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        die("cannot make a timer: %s", strerror(errno));
    REAL(timer_settime)(timer, 0, &(struct itimerspec){period, period}, NULL);
}

void recalls_admit(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t admitted;

    sigemptyset(&admitted);
    sigaddset(&admitted, RECALL_SIGNAL);
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        sigaddset(&admitted, faults[i]);
    /* A process that has raised no exception takes over those of its thread. */
    feclearexcept(FE_ALL_EXCEPT);
    leg_renew_signal_stack();
    signal_mask_change(SIG_UNBLOCK, &admitted, NULL);
    start_ticks(ON_WORKER, recalls_sample || backing_is_kept() ? TICK : LONGEST_UNCORRECTED);
}

void recalls_prepare(void)
{
    struct sigaction action = {.sa_sigaction = on_recall,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};

    REAL(sigaction)(RECALL_SIGNAL, &action, NULL);
}

void recalls_start(void)
{
    signals_bring_fault_home = bring_fault_home;
    probes_leave_start_to_ticks();
    start_ticks(AT_HOME, TICK);
}
