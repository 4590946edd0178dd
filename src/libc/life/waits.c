/* Waiting for a child process: for one of the rank's own, and until the date at which it ends. */
#include "libc/stand_in.h"

#include "process/children/child_time.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Seconds. It lets a loop of such calls reach the child's end. */
static const double FRUITLESS_LOOK = 1e-6;

enum {
    ANY_CHILD = -1,
    /* What await() gives besides a child's number and -1. */
    NONE_YET = 0,
    NOT_OURS = -2,
};

static bool is_selected(const struct child *child, const struct wish *wish)
{
    if (wish->pid > 0)
        return child->pid == wish->pid;
    if (child->is_private)
        return false;
    return wish->pid == ANY_CHILD || getpgid(child->pid) == (wish->pid ? -wish->pid : getpgrp());
}

static bool selects_any(const struct process *self, const struct wish *wish)
{
    for (const struct child *child = children_of(self); child; child = child->next)
        if (is_selected(child, wish))
            return true;
    return false;
}

/* SIGCHLD comes when a child really ends, and its handler will not look twice. */
static struct child *take_announced(struct process *self, const struct wish *wish)
{
    for (struct child *child = children_of(self); child; child = child->next) {
        if (child->has_ended && child->was_announced && is_selected(child, wish) &&
            signals_has_handler(SIGCHLD)) {
            process_delay(self, child_end_date(child) - self->thread.clock);
            return child;
        }
    }
    return NULL;
}

/*
 * `pid` is as for waitpid(). Returns the child for which the real call will return at once, and in
 * that case leaves the burst to be resumed.
 */
static pid_t await(pid_t pid, int options)
{
    for (;;) {
        struct wish wish = {
            .accepts = is_selected, .pid = pid, .other_changes = options & (WSTOPPED | WCONTINUED)};
        const struct process *running = process_running();

        if (!running || !running->in_program)
            return NOT_OURS;
        /* Its other threads may have children that we do not know of. */
        if (!selects_any(running, &wish))
            return pid > 0 || !children_exist() ? NOT_OURS : fail_with(ECHILD);

        struct process *self = burst_interrupt();
        wish.until = options & WNOHANG ? self->thread.clock : INFINITY;
        children_wait(self, &wish);

        struct child *child = wish.is_met ? wish.found : NULL;
        if (!child && (options & WNOHANG))
            child = take_announced(self, &wish);

        pid_t found = child ? child->pid : NONE_YET;
        if (!child && (options & WNOHANG))
            process_delay(self, FRUITLESS_LOOK);
        else if (!child && !signals_due_restart(self))
            found = fail_with(EINTR);
        if (child && child->has_ended && !(options & WNOWAIT))
            child_forget(child);
        /* A handler of SIGCHLD must not take the child before the caller has. */
        if (child)
            return found;
        burst_resume(self);
        if (found != NONE_YET || (options & WNOHANG))
            return found;
    }
}

static pid_t wait_with_usage(pid_t pid, int *status, int options, struct rusage *usage)
{
    pid_t found = await(pid, options);

    if (found == NOT_OURS)
        return REAL(wait4)(pid, status, options, usage);
    if (found <= 0)
        return found;
    found = REAL(wait4)(found, status, options, usage);
    burst_resume(process_current);
    return found;
}

EXPORTED pid_t wait(int *status)
{
    return wait_with_usage(ANY_CHILD, status, 0, NULL);
}

EXPORTED pid_t waitpid(pid_t pid, int *status, int options)
{
    return wait_with_usage(pid, status, options, NULL);
}

EXPORTED pid_t wait3(int *status, int options, struct rusage *usage)
{
    return wait_with_usage(ANY_CHILD, status, options, usage);
}

EXPORTED pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    return wait_with_usage(pid, status, options, usage);
}

static pid_t as_for_waitpid(idtype_t type, id_t id)
{
    if (type == P_ALL)
        return ANY_CHILD;
    return type == P_PID ? (pid_t)id : -(pid_t)id;
}

EXPORTED int waitid(idtype_t type, id_t id, siginfo_t *change, int options)
{
    bool is_plain = (type == P_ALL || type == P_PID || type == P_PGID) && (options & WEXITED);
    pid_t found = is_plain ? await(as_for_waitpid(type, id), options) : NOT_OURS;

    if (found == NOT_OURS)
        return REAL(waitid)(type, id, change, options);
    if (found == NONE_YET && change)
        *change = (siginfo_t){0};
    if (found <= 0)
        return found;

    int result = REAL(waitid)(P_PID, (id_t)found, change, options);
    burst_resume(process_current);
    return result;
}
