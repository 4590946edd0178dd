#include "process/children/child_time.h"

#include "base/message.h"
#include "process/children/family.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/signals.h"
#include "process/threads/pthreads.h"
#include "process/threads/watchers.h"
#include "settings/settings.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Real seconds. */
static const double SHORTEST_NAP = 2e-5, LONGEST_NAP = 2e-3;
/* How long a child whose time is not measured may keep a parent that has other things to do. */
static const double PATIENCE = 10;

/* How long its sleeps wait for a parent that is busy elsewhere, so that runs repeat. */
static const double LINGER = 1;

/* Simulated seconds. */
static const double SHORTEST_STEP = 0.01, STEPS_PER_DOUBLING = 32;

/* Simulated seconds. Another thread that is due so soon may be what idle children wait for. */
static const double SOON = 100e-6;

static const double NANOSECOND = 1e-9;

enum activity {
    WORKING, /* on what comes before its parent's date */
    AHEAD,
    IDLE, /* it waits for its parent, or for the world outside */
};

static double read_real(clockid_t clock)
{
    struct timespec now;

    REAL(clock_gettime)(clock, &now);
    return (double)now.tv_sec + NANOSECOND * (double)now.tv_nsec;
}

void child_hold(const struct child *child)
{
    if (settings.charges_children)
        child->line->held_until = INT64_MAX;
}

/* Its parent may go on to wait for it in some way that we cannot see. */
static void let_go(const struct child *child)
{
    bool lingers = settings.charges_children && child->scale == 0;

    child->line->held_until =
        lingers ? llround((read_real(CLOCK_MONOTONIC) + LINGER) / NANOSECOND) : 0;
    if (!lingers)
        lifeline_notify(child->line);
}

void child_start_clock(struct child *child, double scale)
{
    child->scale = scale;
    child->real_birth = read_real(CLOCK_MONOTONIC);
    let_go(child);
}

/* CPU time beyond its real life was spent side by side, on as many cores as its parent has. */
static double computation_of(const struct child *child)
{
    double cpu = fmax(0, child->cpu_seconds - child->cpu_of_ours);

    return child->scale * fmax(cpu / pthreads_cores(child->parent), fmin(cpu, child->real_seconds));
}

static double date_of(const struct child *child, int64_t slept)
{
    return child->origin + computation_of(child) + NANOSECOND * (double)slept;
}

double child_end_date(const struct child *child)
{
    return settings.charges_children ? fmin(date_of(child, child->line->slept), child->killed_at)
                                     : 0;
}

/* Leaves it to be reaped. One that is no child any more was reaped by the kernel, or by a thread.
 */
static bool has_changed(struct child *child, int other_changes)
{
    siginfo_t change = {0};
    struct rusage use = {0};

    if (child->has_ended)
        return true;
    /* Only the system call gives the resources too. */
    if (syscall(SYS_waitid, P_PID, child->pid, &change, WEXITED | WNOHANG | WNOWAIT | other_changes,
                &use) == 0 &&
        change.si_pid == 0)
        return false;
    if (change.si_code == CLD_STOPPED || change.si_code == CLD_CONTINUED)
        return true;
    child->has_ended = true;
    child->ending = change;
    child->real_seconds = read_real(CLOCK_MONOTONIC) - child->real_birth;
    child->cpu_seconds = (double)(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
                         1e-6 * (double)(use.ru_utime.tv_usec + use.ru_stime.tv_usec);
    if (change.si_code == CLD_EXITED)
        child->killed_at = INFINITY;
    return true;
}

static void tell_date(const struct child *child, double date)
{
    int64_t former = child->line->rank_date;
    double nanoseconds = (date - date_of(child, 0)) / NANOSECOND;
    /* Far from 0, a date cannot tell nanoseconds apart. */
    double rounding = 4 * DBL_EPSILON * date / NANOSECOND;

    child->line->rank_date = llround(fmin(nanoseconds + rounding, (double)(INT64_MAX / 2)));
    if (date >= child->quiet_until && former != child->line->rank_date)
        lifeline_notify(child->line);
}

/* The sleep that ends first, or NULL. */
static const struct sleeper *first_to_wake(const struct lifeline *line)
{
    const struct sleeper *first = NULL;

    for (const struct sleeper *one = line->sleepers; one < line->sleepers + MOST_SLEEPERS; one++) {
        pid_t thread = one->thread;
        if (thread && (!first || one->end < first->end) && REAL(kill)(thread, 0) == 0)
            first = one;
    }
    return first;
}

/*
 * The date up to which the child sleeps. Something of its own, such as timeout(1), may cut that
 * short, so a parent that watches it goes in steps, each of which has really passed.
 */
static double asleep_until(const struct child *child, const struct sleeper *sleeper, double now)
{
    double end = date_of(child, sleeper->end);
    double step = fmin(end, now + fmax(SHORTEST_STEP, (now - child->origin) / STEPS_PER_DOUBLING));
    double really_left = NANOSECOND * (double)sleeper->real_end - read_real(CLOCK_MONOTONIC);

    if (!child->is_watched)
        return end;
    return really_left <= end - step ? step : now;
}

/* For a child that has not ended. If it is ahead, `quiet_until` says how far. */
static enum activity survey(struct child *child, double now)
{
    tell_date(child, now);
    if (child->quiet_until > now)
        return AHEAD;

    struct family family = family_of(child->pid);
    const struct sleeper *sleeper = first_to_wake(child->line);
    /* One look may miss work that passes from one of its processes to another. */
    bool is_still =
        !family.is_at_work && family.signature == child->signature && sleeper == child->sleeper;

    child->sleeper = sleeper;
    child->signature = family.signature;
    if (family.cpu_seconds > child->cpu_seconds) {
        child->cpu_seconds = family.cpu_seconds;
        child->real_seconds = read_real(CLOCK_MONOTONIC) - child->real_birth;
        tell_date(child, now);
    }
    if (is_still && !sleeper)
        return has_changed(child, 0) ? WORKING : IDLE;
    child->idle_since = 0;
    if (is_still && sleeper->end > child->line->rank_date)
        child->quiet_until = asleep_until(child, sleeper, now);
    else if (child->scale > 0)
        child->quiet_until = date_of(child, child->line->slept);
    return child->quiet_until > now ? AHEAD : WORKING;
}

static void measure_after_all(struct child *child, const char *doing)
{
    warn("a child process of rank %d has %s for %g s of real time, which counts from here on. "
         "Another run may differ",
         child->parent->index, doing, PATIENCE);
    child->cpu_of_ours = child->cpu_seconds;
    child->scale = 1;
}

/* A wait that is no sleep, as for a network or a timer, lasts as long as it really does. */
static void charge_idleness(struct child *child)
{
    double now = read_real(CLOCK_MONOTONIC);
    double seconds = child->idle_since > 0 ? now - child->idle_since : 0;

    child->idle_since = now;
    if (child->scale > 0) {
        child->origin += seconds;
        return;
    }
    child->uncharged_idleness += seconds;
    if (child->uncharged_idleness > PATIENCE)
        measure_after_all(child, "waited without sleeping");
}

static bool is_concerned(const struct child *child, const struct wish *wish)
{
    return !wish->accepts || wish->accepts(child, wish);
}

static bool has_input(const struct wish *wish, double patience)
{
    struct pollfd file = {.fd = wish->wants_input ? wish->file : -1, .events = POLLIN};
    struct timespec span = {0, lround(patience / NANOSECOND)};

    return REAL(ppoll)(&file, 1, &span, NULL) > 0;
}

/* One look at all the children that the wish concerns. */
struct census {
    size_t working, idle;
    double next; /* the earliest date, after the parent's, at which one does anything */
};

static void count_living(struct census *census, struct child *child, const struct wish *wish)
{
    double now = child->parent->thread.clock;
    bool is_watched = wish->accepts || wish->wants_input || isinf(wish->until);

    if (is_watched && !child->is_watched)
        child->quiet_until = 0;
    child->is_watched = is_watched;
    child_hold(child);
    switch (survey(child, now)) {
    case WORKING:
        census->working++;
        if (child->scale == 0 && child->cpu_seconds > PATIENCE && isfinite(wish->until))
            measure_after_all(child, "computed beside it");
        break;
    case AHEAD:
        census->next = fmin(census->next, child->quiet_until);
        break;
    case IDLE:
        census->idle++;
        child->origin += fmax(0, now - date_of(child, child->line->slept));
        tell_date(child, now);
        break;
    }
}

static struct census take_census(struct process *self, struct wish *wish)
{
    struct census census = {.next = INFINITY};

    for (struct child *child = children_of(self); child; child = child->next) {
        if (!is_concerned(child, wish))
            continue;

        bool is_quiet = !child->has_ended && child->quiet_until > self->thread.clock;
        if (is_quiet || !has_changed(child, wish->other_changes)) {
            if (settings.charges_children)
                count_living(&census, child, wish);
            else if (isinf(wish->until))
                census.working++;
        } else if (child->has_ended && child_end_date(child) > self->thread.clock) {
            census.next = fmin(census.next, child_end_date(child));
        } else {
            if (child->ending.si_signo)
                child_announce(child, &child->ending);
            if (wish->accepts && !wish->found)
                wish->found = child;
        }
    }
    return census;
}

/* Returns the earliest date that this takes one of them to, after the parent's. */
static double charge_idle_children(struct process *self, const struct wish *wish)
{
    double next = INFINITY;

    for (struct child *child = children_of(self); child; child = child->next) {
        if (child->has_ended || !is_concerned(child, wish))
            continue;
        charge_idleness(child);

        double date = date_of(child, child->line->slept);
        if (child->scale > 0 && date > self->thread.clock + SHORTEST_NAP)
            next = fmin(next, date);
    }
    return next;
}

/* Infinite unless another of the process's threads is about to run. */
static double turn_of_other_thread(struct process *self)
{
    if (!pthreads_are_busy(self))
        return INFINITY;
    watchers_alert(self);

    double turn = pthreads_next_turn(self);
    return turn < self->thread.clock + SOON ? fmax(turn, self->thread.clock) : INFINITY;
}

/* Really waits for the children to reach the process's date. Returns when they next act. */
static double settle(struct process *self, struct wish *wish)
{
    for (double nap = 0;; nap = fmin(fmax(SHORTEST_NAP, 1.5 * nap), LONGEST_NAP)) {
        wish->found = NULL;

        struct census census = take_census(self, wish);
        /* Which of several children ends first must not depend on this machine's load. */
        if (wish->found && (census.working == 0 || !settings.charges_children))
            wish->is_met = true;
        if (wish->wants_input && has_input(wish, 0))
            wish->is_met = true;
        if (wish->is_met || (self->has_signals_due && !wish->found))
            return self->thread.clock;
        if (census.working == 0) {
            if (census.idle == 0 || isfinite(census.next) || isfinite(wish->until))
                return census.next;

            double next = turn_of_other_thread(self);
            if (isinf(next))
                next = charge_idle_children(self, wish);
            if (isfinite(next))
                return next;
        }
        if (nap > 0)
            has_input(wish, nap);
    }
}

/* A loop of looks at children that are known to be busy need not switch at each. */
static bool is_look_in_vain(const struct process *self, const struct wish *wish)
{
    double now = self->thread.clock;

    if (!wish->accepts || wish->until > now || process_is_in_lockstep(self))
        return false;
    for (const struct child *child = children_of(self); child; child = child->next)
        if (is_concerned(child, wish) &&
            (child->has_ended ? child_end_date(child) <= now
                              : child->quiet_until <= now || !child->is_watched))
            return false;
    return true;
}

void children_wait(struct process *self, struct wish *wish)
{
    int own_errno = errno;

    if (is_look_in_vain(self, wish))
        return;
    thread_catch_up(&self->thread);
    for (;;) {
        double next = fmin(settle(self, wish), wish->until);

        if (wish->is_met || self->has_signals_due || self->thread.clock >= wish->until)
            break;
        /* No child is left to write it, or another thread has reaped the one that it waits for. */
        if ((wish->wants_input || wish->accepts) && isinf(next))
            break;
        signals_await(self, next);
        if (wish->is_brief)
            break;
    }
    for (struct child *child = children_of(self); child; child = child->next) {
        let_go(child);
        child->idle_since = 0;
    }
    errno = own_errno;
}

void children_meet(struct process *self)
{
    children_wait(self, &(struct wish){.until = self->thread.clock});
    for (struct child *child = children_of(self); child; child = child->next)
        child->quiet_until = 0;
}
