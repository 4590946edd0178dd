#include "process/threads/watchers.h"

#include "process/image/real.h"

#include <time.h>

/* How late a wait may end, as a share of its length, if no other thread's burst ends it. */
static const double LATENESS = 0.02;

/* There every burst does. What idle threads then do for each other follows at once, so their naps
 * start anew, and may grow fast. */
static const double LATENESS_IN_OPENMP = 0.5;

/* Simulated seconds. */
static const double SHORTEST_NAP = 1e-6, LONGEST_NAP = 1, SHORTEST_ROUND = 1e-5;
static const double LONG_ABSENCE = 0.1;

/* Real seconds. */
static const double PROBE_COST = 30e-6, REST = 1e-3;

/* To wake a thread in vain is costly, so other threads' bursts must earn it. */
static const double PROBES_PER_BURST = 0.02, MOST_PROBES_OWED = 256;

enum {
    /* A kernel thread that is ending may hold a lock of the C library for so long. */
    RESTS_BEFORE_GIVING_UP = 100,
    RESTS_BEFORE_WARNING = 2000,
};

void (*watchers_on_stall)(void);

/* Looks at those that wait in the kernel, for what other processes and other programs do. */
static struct {
    struct list watches;
    struct event round;
    double latest_start;
    unsigned rests;
} patrol = {.watches = {&patrol.watches, &patrol.watches}};

static void look_at(struct watch *watch)
{
    if (!watch->is_over || watch->is_over(watch))
        turns_end_wait(&watch->wait, WAIT_WOKEN);
}

static bool is_alive(const struct watch *watch)
{
    return watch->wait.end == WAIT_PENDING && !watch->wait.thread->roster->is_ending;
}

/* With nothing else to simulate, only real time can bring a change. Returns whether to go on. */
static bool rest(void)
{
    bool has_hope = false;
    bool has_watches = false;

    LIST_EACH (node, &patrol.watches) {
        const struct watch *watch = CONTAINER_OF(node, struct watch, in_patrol);

        has_watches |= is_alive(watch);
        has_hope |= is_alive(watch) && watch->is_outside;
    }
    if (!has_watches || (!has_hope && patrol.rests >= RESTS_BEFORE_GIVING_UP))
        return false;
    if (++patrol.rests == RESTS_BEFORE_WARNING)
        watchers_on_stall();
    REAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, &(struct timespec){0, (long)(1e9 * REST)}, NULL);
    return true;
}

static void make_round(struct event *round)
{
    double next_event = engine_next_date();
    double gap = fmax(SHORTEST_ROUND, LATENESS * (engine_now - patrol.latest_start));

    if (next_event < INFINITY)
        patrol.rests = 0;
    else if (!rest())
        return;
    LIST_EACH (node, &patrol.watches) {
        struct watch *watch = CONTAINER_OF(node, struct watch, in_patrol);

        if (is_alive(watch))
            look_at(watch);
    }
    if (next_event == INFINITY)
        event_schedule_last(round, make_round);
    else if (!list_is_empty(&patrol.watches))
        event_schedule(round, fmax(next_event, engine_now + gap), make_round);
}

static enum wait_end wait_in_sight(struct process *self, struct watch *watch)
{
    watch->wait.is_watched = true;
    roster_of(self)->latest_watch = self->thread.clock;
    list_append(&roster_of(self)->watches, &watch->in_watches);

    enum wait_end end = turns_wait(self, &watch->wait);
    list_remove(&watch->in_watches);
    return end;
}

enum wait_end watchers_wait(struct process *self, struct watch *watch)
{
    const struct program_thread *thread = thread_with_name(self);
    /* A new round for each retry would keep time from passing. */
    bool is_retry =
        watch->has_waited || (thread->is_idle && thread->idle_since < patrol.latest_start);

    watch->has_waited = true;
    list_append(&patrol.watches, &watch->in_patrol);
    if (!is_retry || !patrol.round.instant) {
        patrol.latest_start = engine_now;
        event_cancel(&patrol.round);
        event_schedule(&patrol.round, engine_now, make_round);
    }

    enum wait_end end = wait_in_sight(self, watch);
    list_remove(&watch->in_patrol);
    return end;
}

void watchers_idle(struct process *self, bool is_of_openmp)
{
    double clock = self->thread.clock;
    double share = is_of_openmp ? LATENESS_IN_OPENMP : LATENESS;
    double nap = share * (clock - thread_with_name(self)->idle_since);
    struct watch watch = {.wait = {.stuck.call = is_of_openmp ? "OpenMP" : "a spin",
                                   .until = clock + fmin(fmax(nap, SHORTEST_NAP), LONGEST_NAP),
                                   .is_work = true,
                                   .is_prompt = true},
                          .is_of_openmp = is_of_openmp};

    if (wait_in_sight(self, &watch) == WAIT_WOKEN && is_of_openmp)
        thread_with_name(self)->idle_since = self->thread.clock;
}

static void alert(struct roster *roster, bool is_early)
{
    LIST_EACH (node, &roster->watches) {
        struct watch *watch = CONTAINER_OF(node, struct watch, in_watches);

        if (watch->wait.end != WAIT_PENDING || watch->is_of_openmp != is_early)
            continue;
        if (!watch->is_over && !is_early && roster->probes_owed > MOST_PROBES_OWED)
            continue;
        roster->probes_owed += !watch->is_over && !is_early;
        look_at(watch);
    }
}

void watchers_alert_early(struct process *self, double seconds)
{
    struct roster *roster = roster_of(self);

    roster->probes_owed = fmax(0, roster->probes_owed - PROBES_PER_BURST - seconds / PROBE_COST);
    alert(roster, true);
}

void watchers_alert(struct process *self)
{
    struct program_thread *thread = thread_with_name(self);

    /* One that comes back from a long absence has news, whatever the others have used up. */
    if (self->thread.clock - thread->alerted_at > LONG_ABSENCE)
        thread->roster->probes_owed = fmin(thread->roster->probes_owed, MOST_PROBES_OWED / 2);
    thread->alerted_at = self->thread.clock;
    alert(thread->roster, false);
}
