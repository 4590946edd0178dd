#include "process/signals.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/float_traps.h"
#include "process/image/addresses.h"
#include "process/image/real.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/safe_calls.h"
#include "process/safe_loads.h"
#include "process/ticker.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SIGNALLED_STATUS = 128,
    /* In si_errno, which Linux does not use: the signal has found its process already. */
    RELAYED = 0x6f72,
};

/* A bit for each signal. */
typedef uint64_t signal_bits;

struct signals {
    struct sigaction *actions[NSIG]; /* NULL is the job's */
    sigset_t mask;                   /* while another process is resident */
    signal_bits pending;             /* the same */
    _Atomic signal_bits due;
    siginfo_t *causes; /* of the relayed signals that are due or pending; NULL if none can be */
    unsigned caught;
    struct wake_up *waiters; /* a list of the threads in signals_await() */
};

struct wake_up {
    struct event event;
    struct thread *thread;
    struct wake_up *next;
};

bool (*signals_route_sigchld)(const siginfo_t *cause);

void (*signals_bring_fault_home)(ucontext_t *registers);
bool (*signals_excuse_fault)(ucontext_t *registers);

static struct sigaction job_actions[NSIG];
static signal_bits customised; /* by any process */
static struct signals untouched;
static bool (*take_trap)(ucontext_t *registers);

static signal_bits bit_of(int number)
{
    return (signal_bits)1 << (number - 1);
}

static int take_lowest(signal_bits *bits)
{
    int number = __builtin_ctzll(*bits) + 1;

    *bits &= *bits - 1;
    return number;
}

static void note_job_mask(void)
{
    static bool is_noted;

    if (!is_noted)
        REAL(sigprocmask)(SIG_SETMASK, NULL, &untouched.mask);
    is_noted = true;
}

static struct signals *signals_of(struct libc_state *state)
{
    note_job_mask();
    if (!state->signals)
        state->signals = duplicate(&untouched, 1, sizeof untouched);
    return state->signals;
}

static const struct signals *peek(const struct libc_state *state)
{
    return state && state->signals ? state->signals : &untouched;
}

static bool is_handler(const struct sigaction *action)
{
    return action && action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void make_due(struct process *process, int number)
{
    process->libc->signals->due |= bit_of(number);
    process->has_signals_due = true;
}

/* As mpiexec does, passes a signal from outside on to every rank. */
static bool is_for_all(const siginfo_t *cause)
{
    if (cause->si_code == SI_USER)
        return cause->si_pid != job_pid && !in_forked_child;
    return cause->si_code == SI_KERNEL && !in_forked_child &&
           (cause->si_signo == SIGINT || cause->si_signo == SIGHUP || cause->si_signo == SIGQUIT);
}

bool signals_broadcast(const siginfo_t *cause)
{
    bool is_handled = false;

    for (size_t i = 0; is_for_all(cause) && i < process_count(); i++) {
        struct process *process = process_at(i);

        if (process->thread.state != THREAD_ENDED &&
            is_handler(peek(process->libc)->actions[cause->si_signo])) {
            make_due(process, cause->si_signo);
            is_handled = true;
        }
    }
    return is_handled;
}

static bool is_default_anywhere(int number)
{
    for (size_t i = 0; i < process_count(); i++) {
        const struct sigaction *action = peek(process_at(i)->libc)->actions[number];

        if (process_at(i)->thread.state != THREAD_ENDED &&
            (!action || action->sa_handler == SIG_DFL))
            return true;
    }
    return false;
}

/* Returns whether the signal is now for the resident process to handle. */
static bool route(siginfo_t *cause, void *registers)
{
    struct process *resident = process_resident();
    int number = cause->si_signo;
    const struct sigaction *jobs = &job_actions[number];

    if (cause->si_errno == RELAYED) {
        cause->si_errno = 0;
        return true;
    }
    if (ticker_take(cause, registers))
        return false;
    if (number == SIGCHLD && cause->si_code > 0 && signals_route_sigchld && !in_forked_child &&
        signals_route_sigchld(cause))
        return false;
    if (!is_for_all(cause))
        return true;
    if (objects_is_ours((const void *)jobs->sa_sigaction) && is_default_anywhere(number))
        jobs->sa_sigaction(number, cause, registers);
    else
        signals_broadcast(cause);

    struct signals *own = resident->libc ? resident->libc->signals : NULL;
    if (!resident->in_program || !own || !own->actions[number])
        return false;
    own->due &= ~bit_of(number);
    return true;
}

bool signals_mend_fault(const siginfo_t *cause, ucontext_t *registers)
{
    const signal_bits faults =
        bit_of(SIGSEGV) | bit_of(SIGBUS) | bit_of(SIGFPE) | bit_of(SIGILL) | bit_of(SIGABRT);

    if (!(faults & bit_of(cause->si_signo)))
        return false;
    if (cause->si_code > 0)
        safe_calls_abandon();
    if (cause->si_code > 0 && safe_loads_mend(registers))
        return true;
    if (on_simulation_thread && float_traps_excuse(cause, registers))
        return true;
    if (!lane_away)
        return on_simulation_thread && cause->si_code > 0 && signals_excuse_fault &&
               signals_excuse_fault(registers);
    signals_bring_fault_home(registers);
    return cause->si_code > 0;
}

static void on_signal(int number, siginfo_t *cause, void *registers)
{
    if (signals_mend_fault(cause, registers))
        return;

    struct process *resident = process_resident();
    struct signals *signals = resident->libc ? resident->libc->signals : NULL;
    struct sigaction *action = signals ? signals->actions[number] : NULL;

    if (!route(cause, registers) || !is_handler(action))
        return;
    if (resident->thread.state == THREAD_AWAY && resident->image->lane->is_lent) {
        make_due(resident, number);
        return;
    }

    struct sigaction taken = *action;
    resident->ties++;
    signals->caught++;
    if (taken.sa_flags & SA_RESETHAND)
        signals_set_action(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (taken.sa_flags & SA_SIGINFO)
        taken.sa_sigaction(number, cause, registers);
    else
        taken.sa_handler(number);
    resident->ties--;
}

bool signals_take_own_trap(const siginfo_t *cause, ucontext_t *registers)
{
    return take_trap && cause->si_code == SI_KERNEL && take_trap(registers);
}

static void on_trap(int number, siginfo_t *cause, void *registers)
{
    if (signals_take_own_trap(cause, registers))
        return;

    const struct sigaction *action = peek(process_resident()->libc)->actions[number];
    if (is_handler(action)) {
        on_signal(number, cause, registers);
    } else if (!action || action->sa_handler == SIG_DFL || cause->si_code > 0) {
        REAL(signal)(number, SIG_DFL);
        REAL(raise)(number);
    }
}

void signals_share_traps(bool (*take)(ucontext_t *registers))
{
    struct sigaction action = {.sa_sigaction = on_trap,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};

    take_trap = take;
    REAL(sigaction)(SIGTRAP, &action, NULL);
}

static int install(int number, const struct sigaction *action)
{
    struct sigaction real = action ? *action : job_actions[number];
    /* With SIGXFSZ ignored, a trace that is too large is an error that we can report. */
    bool job_needs_it = is_handler(&job_actions[number]) || number == SIGXFSZ;

    if (number == SIGTRAP && take_trap)
        return 0;
    if (is_handler(action)) {
        sigdelset(&real.sa_mask, SIGTRAP);
        real.sa_sigaction = on_signal;
        real.sa_flags = (int)((real.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
    } else if (job_needs_it && (real.sa_handler == SIG_DFL || number == TICK_SIGNAL)) {
        real = job_actions[number];
    }
    return REAL(sigaction)(number, &real, NULL);
}

static bool are_alike(const struct sigaction *one, const struct sigaction *other)
{
    if (!one || !other)
        return one == other;
    return (one->sa_handler == other->sa_handler || (is_handler(one) && is_handler(other))) &&
           one->sa_flags == other->sa_flags &&
           memcmp(&one->sa_mask, &other->sa_mask, sizeof(signal_bits)) == 0;
}

/* Blocks all, and takes from the kernel what the process has left pending. */
static void put_away(struct signals *signals)
{
    sigset_t all;

    sigfillset(&all);
    REAL(sigprocmask)(SIG_SETMASK, &all, &signals->mask);
    if (sigisemptyset(&signals->mask))
        return;
    for (siginfo_t cause; REAL(sigtimedwait)(&signals->mask, &cause, &(struct timespec){0}) > 0;) {
        signals->pending |= bit_of(cause.si_signo);
        if (cause.si_errno == RELAYED)
            signals->causes[cause.si_signo] = cause;
    }
}

/* A relayed signal keeps its sender. */
static void raise_own(const struct signals *signals, int number)
{
    if (!signals->causes || signals->causes[number].si_errno != RELAYED) {
        REAL(raise)(number);
        return;
    }

    siginfo_t cause = signals->causes[number];
    signals->causes[number].si_errno = 0;
    syscall(SYS_rt_tgsigqueueinfo, job_pid, job_pid, number, &cause);
}

static void swap_signals(struct libc_state *leaving, const struct libc_state *entering)
{
    struct signals *old = signals_of(leaving);
    const struct signals *next = peek(entering);

    put_away(old);
    for (signal_bits bits = customised; bits;) {
        int number = take_lowest(&bits);
        if (!are_alike(old->actions[number], next->actions[number]))
            install(number, next->actions[number]);
    }
    REAL(sigprocmask)(SIG_SETMASK, &next->mask, NULL);
    while (next->pending)
        raise_own(next, take_lowest(&entering->signals->pending));
}

void signals_keep_masks(void)
{
    note_job_mask();
    libc_state_on_swap(swap_signals);
}

/* What the program would find in a process of its own. */
static struct sigaction action_of(int number)
{
    const struct sigaction *own = peek(process_resident()->libc)->actions[number];
    struct sigaction action = own ? *own : job_actions[number];

    if (!(customised & bit_of(number)))
        REAL(sigaction)(number, NULL, &action);
    if (objects_is_ours((const void *)action.sa_handler))
        return (struct sigaction){.sa_handler = SIG_DFL};
    return action;
}

int signals_set_action(int number, const struct sigaction *action, struct sigaction *previous)
{
    struct sigaction in_kernel;

    if (REAL(sigaction)(number, NULL, &in_kernel) != 0)
        return -1;

    struct sigaction old = action_of(number);
    if (action) {
        signals_keep_masks();
        if (!(customised & bit_of(number)))
            job_actions[number] = in_kernel;
        if (install(number, action) != 0)
            return -1;
        customised |= bit_of(number);

        struct sigaction **own = &signals_of(libc_state_in_use())->actions[number];
        if (!*own)
            *own = allocate(1, sizeof **own);
        **own = *action;
    }
    if (previous)
        *previous = old;
    return 0;
}

static bool is_blocked(int number)
{
    sigset_t mask;

    REAL(sigprocmask)(SIG_SETMASK, NULL, &mask);
    return sigismember(&mask, number);
}

static bool would_catch(int number)
{
    struct sigaction action = action_of(number);

    return is_handler(&action) && !is_blocked(number);
}

void signals_stop_if_fatal(int number)
{
    static const int spared[] = {SIGCHLD, SIGURG,  SIGWINCH, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN,
                                 SIGTTOU, SIGSEGV, SIGBUS,   SIGFPE,  SIGILL,  SIGABRT, SIGTRAP};
    struct process *resident = process_resident();

    if (number <= 0 || number >= NSIG || action_of(number).sa_handler != SIG_DFL ||
        is_blocked(number))
        return;
    for (size_t i = 0; i < LENGTH_OF(spared); i++)
        if (number == spared[i])
            return;
    resident->in_program = false;
    complain("rank %d was killed by signal %d (%s)", resident->index, number, strsignal(number));
    stop(SIGNALLED_STATUS + number);
}

void signals_wake_waiters(const struct process *process)
{
    for (struct wake_up *waiter = peek(process->libc)->waiters; waiter; waiter = waiter->next)
        thread_resume(waiter->thread);
}

void signals_post(struct process *to, int number)
{
    struct process *resident = process_resident();
    struct thread *thread = &to->thread;

    if (thread->state == THREAD_ENDED)
        return;
    signals_keep_masks();

    struct process *previous = process_visit(to);
    bool is_waiting = signals_of(libc_state_in_use())->waiters != NULL;
    bool is_held_up = thread->state == THREAD_SUSPENDED && !thread->alarm.instant && !is_waiting;

    signals_stop_if_fatal(number);
    if (is_held_up || (!is_waiting && !would_catch(number))) {
        raise_own(to->libc->signals, number);
    } else {
        make_due(to, number);
        signals_wake_waiters(to);
    }
    /* The handler may cut short a wait for another thread. */
    if (to->is_napping || to->has_threads)
        thread_resume(thread);
    process_visit(resident);
    process_visit(previous);
}

void signals_expect_relays(struct process *self)
{
    struct signals *signals = signals_of(libc_state_of(self));

    if (!signals->causes)
        signals->causes = allocate_zeroed(NSIG, sizeof *signals->causes);
}

void signals_note_cause(struct process *to, const siginfo_t *cause)
{
    siginfo_t *kept = &to->libc->signals->causes[cause->si_signo];

    *kept = *cause;
    kept->si_errno = RELAYED;
}

void signals_relay(struct process *to, const siginfo_t *cause)
{
    signals_note_cause(to, cause);
    make_due(to, cause->si_signo);
    if (to == process_running() && to->in_program)
        signals_take_due(to);
}

bool signals_has_handler(int number)
{
    return is_handler(peek(process_resident()->libc)->actions[number]);
}

bool signals_may_interrupt(const struct process *self)
{
    /* Fortran's runtime handles all of these, in every program. */
    const signal_bits of_crashes =
        bit_of(SIGQUIT) | bit_of(SIGILL) | bit_of(SIGTRAP) | bit_of(SIGABRT) | bit_of(SIGBUS) |
        bit_of(SIGFPE) | bit_of(SIGSEGV) | bit_of(SIGXCPU) | bit_of(SIGXFSZ) | bit_of(SIGSYS);

    for (signal_bits bits = customised & ~of_crashes; bits;)
        if (is_handler(peek(self->libc)->actions[take_lowest(&bits)]))
            return true;
    return false;
}

bool signals_due_restart(const struct process *self)
{
    const struct signals *signals = peek(self->libc);

    for (signal_bits due = signals->due; due;) {
        int number = take_lowest(&due);

        if (is_handler(signals->actions[number]) && !is_blocked(number) &&
            !(signals->actions[number]->sa_flags & SA_RESTART))
            return false;
    }
    return true;
}

void signals_take_due(struct process *self)
{
    int own_errno = errno;

    self->has_signals_due = false;
    for (signal_bits due = atomic_exchange(&self->libc->signals->due, 0); due;) {
        int number = take_lowest(&due);

        signals_stop_if_fatal(number);
        raise_own(self->libc->signals, number);
    }
    errno = own_errno;
}

unsigned signals_caught(void)
{
    return peek(process_resident()->libc)->caught;
}

static void on_wake_up(struct event *event)
{
    thread_resume(CONTAINER_OF(event, struct wake_up, event)->thread);
}

void signals_await(struct process *self, double until)
{
    struct signals *signals = signals_of(libc_state_of(self));
    struct wake_up wake_up = {.thread = thread_itself(&self->thread)};
    double start = self->thread.clock;

    if (self->has_signals_due)
        return;
    if (until < INFINITY)
        event_schedule(&wake_up.event, until, on_wake_up);
    wake_up.next = signals->waiters;
    signals->waiters = &wake_up;
    thread_suspend(&self->thread);

    struct wake_up **link = &signals->waiters;
    while (*link != &wake_up)
        link = &(*link)->next;
    *link = wake_up.next;
    /* Events that are closer than the precision fire together. */
    if (until < INFINITY && !wake_up.event.instant)
        self->thread.clock = fmax(self->thread.clock, until);
    event_cancel(&wake_up.event);
    self->seconds_slept += self->thread.clock - start;
}
