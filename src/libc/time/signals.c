/* Signals: handlers, masks, and sending them between ranks. */
#include "libc/stand_in.h"

#include "libc/identity.h"
#include "libc/time/alarms.h"
#include "libc/time/signals.h"
#include "process/children/child_time.h"
#include "process/image/library.h"
#include "process/signals.h"
#include "process/threads/lives.h"
#include "process/ticker.h"

#include <math.h>
#include <unistd.h>

sighandler_t bsd_signal(int number, sighandler_t handler);

/* What is set before the ranks start holds for all of them. */
static bool is_for_rank(void)
{
    return process_resident() && REAL(getpid)() == job_pid;
}

static int set_action(int number, const struct sigaction *action, struct sigaction *previous)
{
    if (!is_for_rank())
        return REAL(sigaction)(number, action, previous);
    /* The C library refuses the signals that it keeps for itself in the same way. */
    if (number == SLICE_SIGNAL || number == ALARM_TICK_SIGNAL || number == RELAY_SIGNAL ||
        number == RECALL_SIGNAL)
        return fail_with(EINVAL);
    return signals_set_action(number, action, previous);
}

static sighandler_t set_handler(int number, sighandler_t handler, unsigned flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
    struct sigaction previous = {0};

    return set_action(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
    return set_action(number, action, previous);
}

#define HANDLER_SETTER(name, flags)                                                                \
    EXPORTED sighandler_t name(int number, sighandler_t handler)                                   \
    {                                                                                              \
        return set_handler(number, handler, flags);                                                \
    }

HANDLER_SETTER(signal, SA_RESTART)
HANDLER_SETTER(bsd_signal, SA_RESTART)
HANDLER_SETTER(ssignal, SA_RESTART)
HANDLER_SETTER(sysv_signal, SA_RESETHAND | SA_NODEFER)
HANDLER_SETTER(__sysv_signal, SA_RESETHAND | SA_NODEFER)

sigset_t without_reserved_signals(const sigset_t *set)
{
    sigset_t allowed = *set;

    sigdelset(&allowed, SLICE_SIGNAL);
    sigdelset(&allowed, ALARM_TICK_SIGNAL);
    sigdelset(&allowed, RELAY_SIGNAL);
    sigdelset(&allowed, RECALL_SIGNAL);
    sigdelset(&allowed, TICK_SIGNAL);
    sigdelset(&allowed, SIGTRAP);
    return allowed;
}

static int set_mask(int how, const sigset_t *set, sigset_t *previous, const void *caller)
{
    sigset_t allowed;

    if (!set)
        return REAL(pthread_sigmask)(how, NULL, previous);
    /* Our unwinder puts the mask back. To keep one for each rank would slow every switch. */
    if (is_thread_of_rank() && !library_holds(caller) && is_for_rank()) {
        signals_keep_masks();
        threads_keep_masks();
    }
    allowed = without_reserved_signals(set);
    return REAL(pthread_sigmask)(how, &allowed, previous);
}

EXPORTED int pthread_sigmask(int how, const sigset_t *set, sigset_t *previous)
{
    return set_mask(how, set, previous, __builtin_return_address(0));
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *previous)
{
    int error = set_mask(how, set, previous, __builtin_return_address(0));

    return error ? fail_with(error) : 0;
}

static int send_to_self(int number)
{
    if (is_for_rank())
        signals_stop_if_fatal(number);
    return REAL(raise)(number);
}

EXPORTED int raise(int number)
{
    return send_to_self(number);
}

EXPORTED int gsignal(int number)
{
    return send_to_self(number);
}

/* The child first does all that comes before the signal's date. */
static int send_outside(pid_t pid, int number)
{
    const struct process *running = process_running();
    struct process *self = running && children_of(running) ? burst_interrupt() : NULL;

    if (self)
        children_meet(self);

    struct child *child = self ? child_find(self, pid) : NULL;
    if (child && (number == SIGKILL || number == SIGTERM))
        child->killed_at = fmin(child->killed_at, self->thread.clock);

    int result = REAL(kill)(pid, number);
    burst_resume(self);
    return result;
}

EXPORTED int kill(pid_t pid, int number)
{
    struct process *target = identity_find(pid);

    if (in_forked_child)
        return lifeline_kill(pid, number, false);
    if (!target)
        return send_outside(pid, number);
    if (number < 0 || number >= NSIG)
        return fail_with(EINVAL);
    if (target == process_resident()) {
        /* If the caller blocks it, it stays for another thread to take. */
        if (target->has_threads && on_simulation_thread) {
            take_turn();
            signals_wake_waiters(target);
        }
        return send_to_self(number);
    }
    /* Only the simulation's thread can reach another rank. */
    if (!on_simulation_thread)
        return fail_with(EPERM);

    struct process *self = burst_interrupt();
    if (self)
        thread_catch_up(&self->thread);

    bool exists = target->thread.state != THREAD_ENDED;
    if (number != 0)
        signals_post(target, number);
    burst_resume(self);
    return exists ? 0 : fail_with(ESRCH);
}
