#include "process/signals.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "process/objects.h"
#include "process/real.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SIGNALLED_STATUS = 128
};

/* A bit for each signal. */
typedef uint64_t signal_bits;

struct signals {
    struct sigaction *actions[NSIG]; /* NULL is the job's */
    sigset_t mask;                   /* while another process is loaded */
    signal_bits pending;             /* the same */
    _Atomic signal_bits due;
    unsigned caught;
    bool is_waiting;
};

static struct sigaction job_actions[NSIG];
static signal_bits customised; /* by any process */
static struct signals untouched;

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

static struct signals *signals_of(struct libc_state *state)
{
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
    return cause->si_code == SI_KERNEL && (cause->si_signo == SIGINT || cause->si_signo == SIGHUP);
}

static void on_signal(int number, siginfo_t *cause, void *registers)
{
    struct signals *signals = process_loaded->libc ? process_loaded->libc->signals : NULL;
    struct sigaction *action = signals ? signals->actions[number] : NULL;

    /* The check on memory has a timer. */
    if (number == SIGURG && cause->si_code == SI_TIMER && is_handler(&job_actions[number])) {
        job_actions[number].sa_handler(number);
        return;
    }
    if (is_for_all(cause)) {
        for (size_t i = 0; i < process_count(); i++)
            if (is_handler(peek(process_at(i)->libc)->actions[number]))
                make_due(process_at(i), number);
        if (!action || !process_loaded->in_program)
            return;
        signals->due &= ~bit_of(number);
    }
    if (!is_handler(action))
        return;

    struct sigaction taken = *action;
    signals->caught++;
    if (taken.sa_flags & SA_RESETHAND)
        signals_set_action(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (taken.sa_flags & SA_SIGINFO)
        taken.sa_sigaction(number, cause, registers);
    else
        taken.sa_handler(number);
}

static int install(int number, const struct sigaction *action)
{
    struct sigaction real = action ? *action : job_actions[number];
    bool job_needs_it = is_handler(&job_actions[number]);

    if (is_handler(action)) {
        real.sa_sigaction = on_signal;
        real.sa_flags = (int)((real.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
    } else if (job_needs_it && (real.sa_handler == SIG_DFL || number == SIGURG)) {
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
    for (int number = 0; (number = sigtimedwait(&signals->mask, NULL, &(struct timespec){0})) > 0;)
        signals->pending |= bit_of(number);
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
        REAL(raise)(take_lowest(&entering->signals->pending));
}

void signals_keep_masks(void)
{
    static bool are_kept;

    if (!are_kept)
        REAL(sigprocmask)(SIG_SETMASK, NULL, &untouched.mask);
    are_kept = true;
    libc_state_on_swap(swap_signals);
}

/* What the program would find in a process of its own. */
static struct sigaction action_of(int number)
{
    const struct sigaction *own = peek(process_loaded->libc)->actions[number];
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

bool signals_would_catch(int number)
{
    struct sigaction action = action_of(number);

    return is_handler(&action) && !is_blocked(number);
}

void signals_stop_if_fatal(int number)
{
    static const int spared[] = {SIGCHLD, SIGURG,  SIGWINCH, SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN,
                                 SIGTTOU, SIGSEGV, SIGBUS,   SIGFPE,  SIGILL,  SIGABRT, SIGTRAP};

    if (number <= 0 || number >= NSIG || action_of(number).sa_handler != SIG_DFL ||
        is_blocked(number))
        return;
    for (size_t i = 0; i < LENGTH_OF(spared); i++)
        if (number == spared[i])
            return;
    process_loaded->in_program = false;
    complain("rank %d was killed by signal %d (%s)", process_loaded->index, number,
             strsignal(number));
    stop(SIGNALLED_STATUS + number);
}

void signals_post(struct process *to, int number)
{
    struct process *loaded = process_loaded;
    struct thread *thread = &to->thread;

    if (thread->state == THREAD_ENDED)
        return;
    signals_keep_masks();

    struct process *previous = process_visit(to);
    bool is_waiting = signals_of(libc_state_in_use())->is_waiting;
    bool is_held_up = thread->state == THREAD_SUSPENDED && !thread->alarm.instant && !is_waiting;

    signals_stop_if_fatal(number);
    if (is_held_up || !signals_would_catch(number)) {
        REAL(raise)(number);
    } else {
        make_due(to, number);
        if (is_waiting)
            thread_resume(thread);
    }
    process_visit(loaded);
    process_visit(previous);
}

void signals_take_due(struct process *self)
{
    int own_errno = errno;

    self->has_signals_due = false;
    for (signal_bits due = atomic_exchange(&self->libc->signals->due, 0); due;)
        REAL(raise)(take_lowest(&due));
    errno = own_errno;
}

unsigned signals_caught(void)
{
    return peek(process_loaded->libc)->caught;
}

void signals_await(struct process *self)
{
    thread_catch_up(&self->thread);
    signals_keep_masks();

    struct signals *signals = signals_of(libc_state_of(self));
    signals->is_waiting = true;
    while (!self->has_signals_due)
        thread_suspend(&self->thread);
    signals->is_waiting = false;
}
