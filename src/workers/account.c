#include "workers/account.h"

#include "base/memory.h"
#include "compute/pace/pace.h"
#include "compute/traffic/traffic.h"
#include "settings/settings.h"
#include "workers/advance.h"
#include "workers/bounds.h"
#include "workers/dispatch.h"
#include "workers/probing.h"
#include "workers/recess.h"

struct accounts accounts;

struct outing *outing_of(struct process *self)
{
    if (UNLIKELY(!self->outing)) {
        self->outing = allocate_zeroed(1, sizeof *self->outing);
        self->outing->process = self;
        self->outing->cpu_time_at_start = INFINITY;
    }
    return self->outing;
}

void account_add_leg(struct outing *outing)
{
    struct outing_record *burst = &outing->burst;
    double paced =
        settings.corrects_pace ? pace_correct(outing->process, outing->leg) : outing->leg.seconds;
    double charged = paced / outing_slowdown(outing);

    if (outing->has_been_away && outing->job.member != outing->latest_member)
        pace_note_move(outing->process);
    outing->has_been_away = true;
    outing->latest_member = outing->job.member;
    burst->spent += charged;
    burst->forgiven += paced - charged;
    burst->short_legs += outing->leg.seconds < settings.shortest_parallel_burst;
}

/* `probed` is NULL unless the burst has stayed at home for that place's sake. */
static void pay_and_watch(struct outing *outing, const struct burst_record *burst,
                          struct place *probed)
{
    double bytes_before = computation_traffic_of(outing->process).bytes;

    burst_pay(outing->process, burst);
    if (burst->cpu_seconds == 0)
        return;
    outing->latest_traffic =
        (computation_traffic_of(outing->process).bytes - bytes_before) / burst->cpu_seconds;
    if (probed)
        probing_note(probed, burst->cpu_seconds, outing->latest_traffic);
}

/* Returns the simulated seconds that it was charged too many. */
static double pay_for_outing(struct outing *outing, const struct outing_record *record,
                             double flops)
{
    double paid = record->advance ? advance_total(record->advance) : 0;
    double rest = flops / burst_reference_speed() - paid;

    accounts.seconds_away += record->spent;
    accounts.open_count--;
    if (record->advance)
        advance_close(record->advance);
    if (rest > 0)
        burst_pay(outing->process, &(struct burst_record){.flops = rest * burst_reference_speed(),
                                                          .skipped_bytes = rest * record->traffic});
    return bounds_settle(outing, fmax(0, -rest));
}

/* What ran in company before its place was known to be slowed down is given back later. */
static void settle_arrears(struct outing *outing, const struct outing_record *record,
                           struct routine *routine, double measured)
{
    const struct slowdown *slowdown = &outing->forecast.place->slowdown;

    if (slowdown->is_from_recess) {
        outing->debt += routine->provisional * slowdown->arrears;
        routine->provisional = 0;
        return;
    }
    if (outing->company == COMPANY_OTHERS)
        routine->provisional += (float)measured;
    if (outing_slowdown(outing) > 1) {
        outing->debt += routine->uncorrected * (1 - 1 / outing_slowdown(outing));
        routine->uncorrected = 0;
    } else if (slowdown_is_open(slowdown)) {
        routine->uncorrected += (float)record->spent;
    }
}

static void learn(struct outing *outing, const struct outing_record *record, double seconds)
{
    struct routine *routine = routine_of(&outing->forecast);
    double measured = seconds + record->forgiven;

    /* Steps that stand for many must not pay back what those before them were charged. */
    if (routine && !settings.steps)
        settle_arrears(outing, record, routine, measured);
    recesses_note(&outing->forecast, measured, record->legs > 0);
    habits_learn(&outing->forecast, &outing->trail, measured, outing->company);
    habits_prefetch(outing->process->index, &outing->trail);
}

/* Those after one that was away are slowed too: their data is in another core's cache. */
static void correct_at_home(struct outing *outing, struct outing_record *record,
                            struct burst_record *burst)
{
    if (outing->company != COMPANY_OTHERS || outing->process->pace.is_warm ||
        burst->cpu_seconds == 0)
        return;

    double charged = burst->cpu_seconds / outing_slowdown(outing);
    record->forgiven = burst->cpu_seconds - charged;
    burst->flops *= charged / burst->cpu_seconds;
    burst->cpu_seconds = charged;
}

void account_settle(struct process *self, struct burst_record *burst)
{
    struct outing *outing = outing_of(self);
    struct outing_record record = outing->burst;
    struct place *place = outing->forecast.place;

    if (record.legs > 0 || record.is_solo)
        outing->company = record.legs > 0 ? COMPANY_OTHERS : COMPANY_NONE;
    else if (recess_is_on)
        outing->company = COMPANY_UNKNOWN;
    burst->has_own_core = (record.legs > 0 || record.is_solo || record.is_probed) &&
                          dispatch_has_worker_for_each_rank();
    if (record.legs == 0)
        correct_at_home(outing, &record, burst);
    if (outing->debt > 0 && burst->flops > 0 && !self->open_samples) {
        double repaid = outing_repayment(outing, burst->cpu_seconds);

        outing->debt -= repaid;
        burst->flops -= repaid * burst_reference_speed();
    }
    grain_note(&outing->grain, burst->cpu_seconds, settings.shortest_parallel_burst);
    if (place)
        learn(outing, &record, burst->cpu_seconds);
    outing->forecast = (struct forecast){0};
    outing->burst = (struct outing_record){0};
    accounts.seconds += burst->cpu_seconds;
    accounts.seconds_in_turns += record.takes_turns ? burst->cpu_seconds : 0;
    if (record.legs > 0)
        burst->overcharge = pay_for_outing(outing, &record, burst->flops);
    else if (burst_compete)
        pay_and_watch(outing, burst, record.is_probed ? place : NULL);
    else
        burst_pay(self, burst);
}
