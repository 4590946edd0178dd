#include "workers/departure.h"

#include "base/map.h"
#include "compute/burst.h"
#include "compute/folding/fold.h"
#include "compute/glance.h"
#include "compute/traffic/reuse.h"
#include "mpi/core/rank.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "settings/settings.h"
#include "workers/account.h"
#include "workers/crowding.h"
#include "workers/dispatch.h"
#include "workers/legs.h"
#include "workers/probing.h"
#include "workers/recess.h"

/* Seconds. A burst in doubt is tried away, as long as that has wasted little of the run. */
static const double COST_OF_TRIAL = 5e-6, FIRST_CREDIT = 2e-3, SHARE_FOR_TRIALS = 0.02;

/* Seconds. A shorter burst can have missed the cache only a few times. */
static const double SHORTEST_WITH_DATA = 0.5e-6;

/* A burst that keeps coming home stays there, once that has cost this share of it. */
static const double SHARE_FOR_RETURNS = 0.05;

enum {
    /* So many bursts in a row stay at home between two thoughts of dozing off. */
    STAYS_PER_THOUGHT = 2048,
    /* In bursts that could leave. */
    LONGEST_TURN = 256
};

static size_t worker_count;

static struct {
    unsigned stays;
    double since; /* in real time; 0 before the first thought */
} lull;

const char *departures_obstacle(void)
{
    if (processes_share_memory)
        return "its ranks share memory";
    return folds_exist ? "its ranks write to the same folded memory" : NULL;
}

static bool may_leave(const struct process *self)
{
    if (self != process_running() || !self->in_program || !self->is_timed || self->ties > 0 ||
        self->open_samples || self->is_studied || rank_current_call(self))
        return false;
    if (self->is_on_trial && burst_cache_rules->prepares_next(self))
        return false;
    /* Its threads take turns with it, and its timers signal the simulation's thread. */
    if (self->has_threads || process_has_alarm(self))
        return false;
    return !processes_are_failing && !departures_obstacle();
}

/* For a burst that is likely to last that long. Once true, it stays so. */
static bool must_take_turns(struct outing *outing, double seconds)
{
    struct outing_record *burst = &outing->burst;

    burst->crowding_limit = crowding_limit(outing->forecast.place);
    if (!burst->takes_turns)
        burst->takes_turns = seconds >= burst->crowding_limit && crowding_is_likely();
    return burst->takes_turns;
}

static void leave(struct outing *outing, double spent)
{
    /* The random generators are there, and a worker must not make it. */
    libc_state_of(outing->process);
    outing->burst.spent = spent;
    accounts.open_count += outing->burst.legs++ == 0;
    lull.stays = 0;
    lull.since = 0;
    dispatch_queue(outing);
    leg_begin(outing);
}

static bool affords_trial(double *spent)
{
    if (*spent > FIRST_CREDIT + SHARE_FOR_TRIALS * accounts.seconds)
        return false;
    *spent += COST_OF_TRIAL;
    return true;
}

static bool is_worth_leaving(const struct outing *outing)
{
    static double spent_on_new;
    static double spent_on_doubtful;
    const struct place *place = outing->forecast.place;

    if (!place->is_known)
        return affords_trial(&spent_on_new);
    if (outing->forecast.expected >= dispatch_least_burst())
        return true;
    /* It would run far from its data, which matters unless it is sure to do next to nothing. */
    return (place->mean >= SHORTEST_WITH_DATA || place_has_long_bursts(place)) &&
           dispatch_is_cold_at_home(outing) && affords_trial(&spent_on_doubtful);
}

/* Ranks that have more company on their hosts have less cache, and so other traffic. */
static uint64_t place_key(const struct process *self, uintptr_t site)
{
    uint64_t crowding = burst_compete ? (uint64_t)self->cpu->residents : 0;

    return hash_word(hash_word(site + (crowding << 48)) + process_stack_level(self)) | 1;
}

/* Where glances run out is chance, so what follows is known by the place before. */
static uint64_t next_place_key(struct outing *outing, uintptr_t site)
{
    if (glances_have_run_out(outing->process))
        return hash_word(outing->place_before_glances) | 1;
    outing->place_before_glances = place_key(outing->process, site);
    return outing->place_before_glances;
}

static void plan_solo(struct outing *outing)
{
    const struct forecast *forecast = &outing->forecast;
    struct slowdown *slowdown = &forecast->place->slowdown;

    if (!slowdown_wants_solo(slowdown, forecast->expected) || dispatch_is_cold_at_home(outing))
        return;
    slowdown_count_solo(slowdown, forecast->expected, worker_count);
    outing->solo_plan = (struct solo_plan){forecast->place, forecast->expected, LONGEST_TURN};
}

/*
 * A solo must find the caches as it would with one worker. So it is planned a turn of the rank's
 * loop ahead, and the short bursts that lead up to it stay at home. Returns whether this one does.
 */
static bool stays_for_solo(struct outing *outing)
{
    const double least_patience = 100e-6;
    const struct forecast *forecast = &outing->forecast;
    struct solo_plan *plan = &outing->solo_plan;
    bool is_comparable = forecast->routine && forecast->routine->company == COMPANY_OTHERS;

    if (plan->bursts_left == 0) {
        if (is_comparable)
            plan_solo(outing);
        return false;
    }
    plan->bursts_left--;
    if (forecast->expected < plan->length / 4)
        return true;
    if (forecast->place != plan->place || !is_comparable)
        return false;
    plan->bursts_left = 0;
    outing->burst.is_solo = dispatch_empty_crew(2 * forecast->expected + least_patience);
    return outing->burst.is_solo;
}

static bool wants_probes(const struct outing *outing)
{
    bool is_cold = dispatch_is_cold_at_home(outing);

    return probing_wants(&outing->forecast, is_cold, worker_count) ||
           (!is_cold && reuse_awaits(outing->process, outing->forecast.expected));
}

static void begin_burst(struct outing *outing, uintptr_t site)
{
    struct process *self = outing->process;
    struct forecast *forecast = &outing->forecast;

    habits_foresee(forecast, next_place_key(outing, site), self->index, &outing->trail);
    outing->burst.is_repeat = place_note_visitor(forecast->place, self->index) ||
                              place_is_revisited(forecast->place) ||
                              (forecast->routine && forecast->routine->latest > 0);
    if (recess_is_on || !is_worth_leaving(outing) || !may_leave(self) ||
        grain_keeps_home(outing->grain, forecast->expected) ||
        must_take_turns(outing, forecast->expected))
        return;
    outing->burst.is_probed = burst_compete && wants_probes(outing);
    if (outing->burst.is_probed || stays_for_solo(outing))
        return;
    outing->burst.traffic = forecast->place->traffic;
    outing->may_fetch = burst_cache_rules != NULL;
    leave(outing, 0);
}

/* The more a job has run on workers, the longer a lull it takes to give that up. */
static void think_of_dozing(void)
{
    const double longest_patience = 1;
    double now = stopwatch_wall_time();

    if (lull.since == 0)
        lull.since = now;
    if (now - lull.since > fmin(accounts.seconds_away, longest_patience) &&
        accounts.open_count == 0)
        burst_lane_rules = NULL;
}

static void begin_burst_in_lane(struct process *self, uintptr_t site)
{
    self->in_program = true;
    if (!self->has_signals_due)
        begin_burst(outing_of(self), site);
    if (lane_away)
        return;
    if (++lull.stays % STAYS_PER_THOUGHT == 0)
        think_of_dozing();
    burst_begin(self);
}

/* After a call that has brought it home without ending its burst. */
static void go_on_with_burst(struct process *self)
{
    struct outing *outing = outing_of(self);
    const struct outing_record *burst = &outing->burst;
    struct forecast *forecast = &outing->forecast;

    if (burst->legs == 0 || !forecast->place || must_take_turns(outing, burst->spent))
        return;
    /* Another rank may have been through it since this one left. */
    if (forecast->expected == 0)
        forecast->expected = forecast->place->mean;
    if (forecast->expected - burst->spent >= dispatch_least_burst() &&
        burst->short_legs * COST_OF_TRIAL <=
            COST_OF_TRIAL + SHARE_FOR_RETURNS * forecast->expected &&
        may_leave(self))
        leave(outing, burst_stop(self));
}

void departure_in_mid_burst(struct process *self)
{
    struct outing *outing = outing_of(self);

    if (!may_leave(self))
        return;

    double spent = burst_stop(self);
    stopwatch_start();
    stopwatch_add(spent);
    if (must_take_turns(outing, spent))
        return;
    if (outing->burst.is_solo && spent < 2 * outing->forecast.expected)
        return;
    /* Its part so far shows what traffic the rest has. */
    if (burst_compete && outing->burst.legs == 0) {
        if (spent < LEAST_PROBED)
            return;
        outing->forecast = (struct forecast){0};
        burst_resume(burst_interrupt());
        outing->burst.traffic = outing->latest_traffic;
    }
    outing->burst.is_solo = false;
    if (may_leave(self))
        leave(outing, burst_stop(self));
}

/* The call may have ended the burst, as one that prints does. */
static void go_on_after_call(uintptr_t site)
{
    struct process *self = process_running();

    if (!burst_lane_rules || !self || !self->in_program)
        return;
    if (self->outing->forecast.place)
        go_on_with_burst(self);
    else
        begin_burst_in_lane(burst_interrupt(), lane_original_site(self->image->lane, site));
}

static struct door_return *follow_call(void)
{
    struct process *self = process_running();
    struct outing *outing = self ? self->outing : NULL;

    if (!outing || !outing->forecast.place || outing->door_return.address || !may_leave(self))
        return NULL;
    return &outing->door_return;
}

void departures_wake(void)
{
    static const struct burst_lane_rules rules = {
        .begin = begin_burst_in_lane, .go_on = go_on_with_burst, .pay = account_settle};

    burst_lane_rules = &rules;
}

void departures_start(size_t workers)
{
    worker_count = workers;
    doors_follow = follow_call;
    doors_on_return = go_on_after_call;
    habits_start(process_count(), settings.shortest_parallel_burst);
    /* A rank with a worker to itself is as it would be on a real machine. */
    if (!dispatch_has_worker_for_each_rank())
        recesses_start(workers, settings.steps != NULL);
    departures_wake();
}
