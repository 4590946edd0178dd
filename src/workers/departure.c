#include "workers/departure.h"

#include "base/map.h"
#include "compute/burst.h"
#include "compute/folding/fold.h"
#include "mpi/core/rank.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "settings/settings.h"
#include "workers/account.h"
#include "workers/dispatch.h"
#include "workers/legs.h"

enum {
    /* A burst that keeps coming home stays there. */
    MOST_SHORT_LEGS = 2
};

/* Seconds. A place that is new is tried away, as long as that has wasted little of the run. */
static const double COST_OF_TRIAL = 5e-6, FIRST_CREDIT = 2e-3, SHARE_FOR_TRIALS = 0.02;

/* Probes of memory traffic see only bursts at home, and get this share of the workers' time. */
static const double SHARE_FOR_PROBES = 0.02;

static size_t worker_count;

const char *departures_obstacle(void)
{
    if (processes_share_memory || processes_in_lockstep)
        return "its ranks share memory";
    return folds_exist ? "its ranks write to the same folded memory" : NULL;
}

static bool may_leave(const struct process *self)
{
    const struct libc_state *state = self->libc;

    if (self != process_running() || !self->in_program || !self->is_timed || self->ties > 0 ||
        self->open_samples || self->is_studied || rank_current_call(self))
        return false;
    /* Its threads take turns with it, and its timers signal the simulation's thread. */
    if (self->has_threads || (state && state->alarms))
        return false;
    return !processes_are_failing && !departures_obstacle();
}

static void leave(struct outing *outing, double spent)
{
    /* The random generators are there, and a worker must not make it. */
    libc_state_of(outing->process);
    outing->burst.spent = spent;
    outing->burst.legs++;
    dispatch_queue(outing);
    leg_begin(outing);
}

static bool should_be_probed(const struct place *place, double seconds)
{
    static double credit;

    if (!burst_compete)
        return false;
    if (place->probed_seconds < LEAST_PROBED)
        return true;
    credit += seconds * SHARE_FOR_PROBES;
    if (credit <= 0)
        return false;
    credit -= seconds * (double)(worker_count - 1);
    return true;
}

static bool is_worth_leaving(const struct forecast *forecast)
{
    static double spent_on_trials;

    if (forecast->place->is_known)
        return forecast->expected >= settings.shortest_parallel_burst;
    if (spent_on_trials > FIRST_CREDIT + SHARE_FOR_TRIALS * accounts.seconds)
        return false;
    spent_on_trials += COST_OF_TRIAL;
    return true;
}

/* Ranks that have more company on their hosts have less cache, and so other traffic. */
static uint64_t place_key(const struct process *self, uintptr_t site)
{
    uintptr_t depth =
        (uintptr_t)self->thread.context.stack.bottom - (uintptr_t)__builtin_frame_address(0);
    uint64_t crowding = burst_compete ? (uint64_t)self->cpu->residents : 0;

    return hash_word(hash_word(site + (crowding << 48)) + depth) | 1;
}

/* It then runs just as it would with one worker. */
static bool should_run_alone(const struct forecast *forecast)
{
    const double least_patience = 100e-6;

    return forecast->routine && forecast->routine->company == COMPANY_OTHERS &&
           slowdown_wants_solo(&forecast->place->slowdown, forecast->expected, worker_count) &&
           dispatch_empty_crew(2 * forecast->expected + least_patience);
}

static void begin_burst(struct outing *outing, uintptr_t site)
{
    struct process *self = outing->process;
    struct forecast *forecast = &outing->forecast;

    *forecast = habits_foresee(place_key(self, site), self->index, &outing->trail);
    if (!is_worth_leaving(forecast) || !may_leave(self))
        return;
    outing->burst.is_probed = should_be_probed(forecast->place, forecast->expected);
    if (outing->burst.is_probed)
        return;
    outing->burst.is_solo = should_run_alone(forecast);
    if (outing->burst.is_solo)
        return;
    outing->burst.traffic = forecast->place->traffic;
    leave(outing, 0);
}

static void begin_burst_in_lane(struct process *self, uintptr_t site)
{
    self->in_program = true;
    if (!self->has_signals_due)
        begin_burst(outing_of(self), site);
    if (!lane_away)
        burst_begin(self);
}

/* After a call that has brought it home without ending its burst. */
static void go_on_with_burst(struct process *self)
{
    struct outing *outing = outing_of(self);
    const struct outing_record *burst = &outing->burst;
    double rest = outing->forecast.expected - burst->spent;

    if (burst->legs > 0 && burst->short_legs < MOST_SHORT_LEGS &&
        rest >= settings.shortest_parallel_burst && may_leave(self))
        leave(outing, stopwatch_stop());
}

void departure_in_mid_burst(struct process *self)
{
    struct outing *outing = outing_of(self);

    if (!may_leave(self))
        return;

    double spent = stopwatch_stop();
    stopwatch_start();
    stopwatch_add(spent);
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
        leave(outing, stopwatch_stop());
}

void departures_start(size_t workers)
{
    static const struct burst_lane_rules rules = {
        .begin = begin_burst_in_lane, .go_on = go_on_with_burst, .pay = account_settle};

    worker_count = workers;
    habits_start(process_count(), settings.shortest_parallel_burst);
    burst_lane_rules = &rules;
}
