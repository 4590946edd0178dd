#include "compute/fitting/fit.h"

#include "base/memory.h"

enum {
    MOST_OBSERVATIONS = 512,
    /* After so many samples of new arguments at an unexpected cost, none explains it. */
    MOST_SURPRISES = 4,
    /* A rank that has skipped so many calls, and run none, is warmed up for its audit. */
    CALLS_BEFORE_WARM_UP = 2,
    /* Where there are no audits. More would take slow changes for a spread. */
    SAMPLES_COMPARED = 8,
    FEWEST_PEERS = 4,
};

/* Each rank runs its first call, until those have agreed for so many seconds of this machine. */
static const double FIRST_CALLS_SECONDS = 0.5;
/* A sample is as expected within this share, and twice the noise. */
static const double EXPECTED_BAND = 0.1;

/* A call, and where it belongs. */
struct visit {
    struct fit_caller *caller;
    struct cell *cell;
    struct cell_visitor *visitor;
    double size;
    bool is_first; /* the rank has run none yet */
};

static bool is_known(const struct fit *fit)
{
    return fit->form.work;
}

static struct visit visit_of(struct fit *fit, int rank, const struct arguments *arguments)
{
    struct spot spot = cells_find(&fit->cells, &fit->form, arguments);

    fit->callers =
        make_zeroed_room(fit->callers, (size_t)rank, &fit->caller_capacity, sizeof *fit->callers);
    return (struct visit){&fit->callers[rank], spot.cell, cell_visitor_of(spot.cell, rank),
                          spot.size, !fit->callers[rank].has_run && !is_known(fit)};
}

static struct curve *curve_of(const struct visit *visit)
{
    if (visit->is_first)
        return &visit->cell->first;
    if (!visit->caller->is_apart)
        return &visit->cell->shared;
    if (!visit->visitor->own)
        visit->visitor->own = allocate_zeroed(1, sizeof(struct curve));
    return visit->visitor->own;
}

static uint64_t number_of(const struct visit *visit)
{
    if (visit->is_first)
        return 0;
    return visit->caller->is_apart ? visit->visitor->own_visits : visit->visitor->visits;
}

static void count(struct fit *fit, const struct visit *visit, struct cost cost)
{
    fit->calls++;
    fit->seconds += cost_total(cost);
    fit->caller_count += visit->caller->calls++ == 0;
    visit->cell->shared.ranks += visit->visitor->visits++ == 0;
    visit->visitor->own_visits += visit->caller->is_apart;
    totals_add(&visit->cell->totals, cost, visit->size);
    totals_add(&visit->visitor->totals, cost, visit->size);
}

/* The cells take care of the variables. */
static bool is_covered(const struct fit *fit, const struct arguments *arguments)
{
    for (int i = 0; i < MOST_ARGUMENTS && !is_known(fit); i++)
        if (!argument_range_covers(&fit->ranges[i], arguments->values[i]) &&
            !form_follows(&fit->form, i))
            return false;
    return true;
}

static double expected_of(const struct visit *visit)
{
    struct cost level = curve_level(&visit->cell->shared, visit->visitor->visits);

    return visit->size * (level.flops * company_factor(&visit->cell->company) + level.sleep);
}

/* A cheap call says little of the costly ones, and a shared check goes first. */
static bool is_audited(const struct fit *fit, const struct visit *visit)
{
    const struct fit_caller *caller = visit->caller;
    const struct curve *shared = &visit->cell->shared;

    if (is_known(fit) || visit->is_first || fit->caller_count == 1)
        return false;
    if (caller->calls < caller->audit.due_at || !curve_has_started(shared))
        return false;
    if (caller->audit.count > 0)
        return true;
    if (!caller->is_apart && !drift_span_at(&shared->drift, visit->visitor->visits))
        return false;
    return expected_of(visit) >= fit->seconds / fit->calls / 4;
}

/* The rank that comes first would make every check, with its data in the caches as no other's is.
 */
static bool leaves_check_to_another(const struct fit *fit, const struct visit *visit)
{
    const struct curve *shared = &visit->cell->shared;
    size_t sharers = fit->caller_count - fit->apart_count;

    if (visit->is_first || visit->caller->is_apart || !curve_has_started(shared))
        return false;
    if (fit->runs - visit->caller->latest_run >= floor((double)sharers / 2))
        return false;
    return visit->visitor->visits == shared->drift.spans[shared->drift.count - 1].end;
}

/* False if the call must run. A rank that has run nothing leaves the checks to those that have. */
static bool find_unit_cost(const struct fit *fit, const struct visit *visit, struct cost *unit)
{
    struct curve *shared = &visit->cell->shared;
    bool has_skipped_all = visit->is_first && visit->caller->calls > 0;

    if (has_skipped_all)
        curve_start_if_known(shared, visit->visitor->visits);
    if ((has_skipped_all && curve_has_started(shared)) || leaves_check_to_another(fit, visit)) {
        *unit = curve_level(shared, visit->visitor->visits);
        return true;
    }
    if (visit->is_first && (fit->first_calls_seconds < FIRST_CALLS_SECONDS || fit->apart_count > 0))
        return false;

    const struct cost *found = curve_at(curve_of(visit), number_of(visit));
    if (found)
        *unit = *found;
    return found;
}

static struct cost less_credit(struct fit_caller *caller, struct cost cost)
{
    double seconds = cost_total(cost);
    double refund = fmin(caller->credit, seconds);

    caller->credit -= refund;
    return refund > 0 ? cost_times(cost, 1 - refund / seconds) : cost;
}

enum treatment fit_treat(struct fit *fit, int rank, const struct arguments *arguments,
                         struct call_cost *cost)
{
    struct visit visit = visit_of(fit, rank, arguments);
    struct fit_caller *caller = visit.caller;
    struct cost unit;

    if (!find_unit_cost(fit, &visit, &unit) || !is_covered(fit, arguments) ||
        is_audited(fit, &visit))
        return TREAT_MEASURE;
    if (!caller->is_apart)
        unit.flops *= company_factor(&visit.cell->company);

    double factor = visit.size * spread_draw(&visit.cell->spread, rank, caller->calls);
    bool warms_up = visit.is_first && caller->calls >= CALLS_BEFORE_WARM_UP;
    cost->time = less_credit(caller, cost_times(unit, factor));
    cost->bytes = cost->time.flops * cell_traffic(visit.cell);
    curve_of(&visit)->skipped_runs++;
    curve_of(&visit)->skipped_seconds += cost_total(cost->time);
    caller->unaudited += caller->is_apart ? 0 : cost_total(cost->time);
    caller->has_run |= warms_up;
    count(fit, &visit, cost->time);
    return warms_up ? TREAT_WARM_UP : TREAT_SKIP;
}

static void set_apart(struct fit *fit, struct fit_caller *caller, bool is_apart)
{
    fit->apart_count += (size_t)is_apart - (size_t)caller->is_apart;
    caller->is_apart = is_apart;
}

/* It has differed from the start, or else for half the time since its last audit. */
static double settle(struct fit_caller *caller)
{
    double owed = (audit_ratio(&caller->audit) - 1) * caller->unaudited;

    if (caller->was_audited)
        owed /= 2;
    caller->credit += fmax(0, -owed);
    return fmax(0, owed);
}

static void note_peer(const struct visit *visit)
{
    struct spread_round *peers = &visit->cell->peers;
    const struct audit *audit = &visit->caller->audit;

    if (peers->number != audit->due_at)
        *peers = (struct spread_round){.number = audit->due_at};
    peers->count++;
    peers->sum += audit->first_sample;
}

/* If most ranks differ alike from the shared cost, it is out of date, and the next check mends it.
 */
static bool is_like_its_peers(const struct fit *fit, const struct visit *visit, double seconds)
{
    const struct fit_caller *caller = visit->caller;
    const struct spread_round *peers = &visit->cell->peers;
    double quorum = fmax(FEWEST_PEERS, (double)(fit->caller_count - fit->apart_count) / 2);

    if (!caller->was_audited || caller->is_apart || peers->number != caller->audit.due_at ||
        peers->count < quorum || peers->sum == 0)
        return false;

    double mean = peers->sum / peers->count;
    return audit_agrees(&fit->jitter, caller->audit.first_sample / mean) ||
           audit_agrees(&fit->jitter, seconds / visit->size / mean);
}

static bool is_near_latest_check(const struct visit *visit)
{
    const struct drift *drift = &visit->cell->shared.drift;

    return drift->count > 2 && visit->visitor->visits >= drift->spans[drift->count - 3].end;
}

static double audit_rank(struct fit *fit, const struct visit *visit, double seconds)
{
    struct fit_caller *caller = visit->caller;
    struct audit *audit = &caller->audit;
    double expected = expected_of(visit);
    double ratio = expected > 0 ? seconds / expected : seconds > 0 ? 2 : 1;
    double owed = 0;

    if (audit->count == 0) {
        audit->first_call = caller->calls;
        audit->first_sample = seconds / visit->size;
        if (!caller->is_apart)
            note_peer(visit);
    }

    enum verdict verdict = audit_add(audit, &fit->jitter, ratio);
    if (is_like_its_peers(fit, visit, seconds))
        verdict = VERDICT_ALIKE;
    if (verdict == VERDICT_OPEN)
        return 0;
    /* What all ranks pay at the same call is no spread, so only samples of one call are compared.
     */
    if (verdict == VERDICT_ALIKE)
        spread_add_sample(&visit->cell->spread, audit->first_call,
                          fit->caller_count - fit->apart_count, audit->first_sample);
    if (verdict == VERDICT_ALIKE && caller->was_audited && is_near_latest_check(visit))
        company_add_audit(&visit->cell->company, audit->first_sample);
    if (verdict == VERDICT_APART)
        owed = settle(caller);
    /* One rank must keep the shared cost up to date, for the others to come back to. */
    if (verdict == VERDICT_ALIKE || fit->apart_count + 1 < fit->caller_count)
        set_apart(fit, caller, verdict == VERDICT_APART);
    caller->was_audited = true;
    caller->unaudited = 0;
    audit_close(audit, caller->calls);
    return owed;
}

static void add_sample(struct cell *cell, struct call_cost cost)
{
    cell->measured_bytes += cost.bytes;
    cell->measured_seconds += cost.time.flops;
}

/* The new variables may explain why ranks have differed. */
static void start_again(struct fit *fit, size_t count)
{
    cells_clear(&fit->cells);
    for (size_t i = 0; i < count; i++) {
        struct spot spot = cells_find(&fit->cells, &fit->form, &fit->observations[i].arguments);
        struct call_cost cost = fit->measurements[i].cost;

        curve_add(fit->measurements[i].is_first ? &spot.cell->first : &spot.cell->shared, 0,
                  cost_times(cost.time, 1 / spot.size));
        totals_add(&spot.cell->totals, cost.time, spot.size);
        add_sample(spot.cell, cost);
    }
    for (size_t i = 0; i < fit->caller_capacity; i++) {
        struct fit_caller *caller = &fit->callers[i];

        if (caller->is_apart || caller->audit.count > 0)
            caller->audit = (struct audit){.due_at = caller->calls};
        set_apart(fit, caller, false);
    }
    fit->jitter = (struct jitter){0};
}

static void select_again(struct fit *fit)
{
    size_t count =
        fit->observed_count < MOST_OBSERVATIONS ? fit->observed_count : MOST_OBSERVATIONS;
    struct form form =
        form_select(&fit->form, fit->observations, count, count == fit->observed_count);
    bool has_changed = !form_has_same_variables(&form, &fit->form);

    fit->form = form;
    fit->next_selection = fit->observed_count + 1 + fit->observed_count / 4;
    if (has_changed)
        start_again(fit, count);
}

/* Once there are too many, each has the same chance to be kept. */
static void observe(struct fit *fit, const struct arguments *arguments,
                    struct measurement measurement)
{
    size_t slot = fit->observed_count++;

    if (!fit->observations) {
        fit->observations = allocate(MOST_OBSERVATIONS, sizeof *fit->observations);
        fit->measurements = allocate(MOST_OBSERVATIONS, sizeof *fit->measurements);
    }
    if (slot >= MOST_OBSERVATIONS)
        slot = hash_word(slot) % (fit->surprises > 0 ? MOST_OBSERVATIONS : slot);
    if (slot < MOST_OBSERVATIONS) {
        fit->observations[slot] = (struct observation){
            *arguments, cost_total(measurement.cost.time), fit->observed_count};
        fit->measurements[slot] = measurement;
    }
}

static bool is_expected(const struct visit *visit, double seconds)
{
    const struct curve *curve = curve_of(visit);

    if (!curve_has_started(curve))
        return true;

    double expected = visit->size * cost_total(curve_level(curve, number_of(visit)));
    return fabs(seconds - expected) <= expected * (EXPECTED_BAND + 2 * curve_noise(curve));
}

/* True if the call had new arguments, which may explain its unexpected cost. */
static bool note_arguments(struct fit *fit, const struct visit *visit,
                           const struct arguments *arguments, double seconds)
{
    if (!is_covered(fit, arguments)) {
        if (!is_expected(visit, seconds) && ++fit->surprises < MOST_SURPRISES)
            return true;
        fit->surprises = 0;
    }
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        argument_range_add(&fit->ranges[i], arguments->values[i]);
    return false;
}

double fit_learn(struct fit *fit, int rank, const struct arguments *arguments,
                 struct call_cost cost)
{
    struct visit visit = visit_of(fit, rank, arguments);
    struct fit_caller *caller = visit.caller;
    double seconds = cost_total(cost.time);
    bool is_surprise = note_arguments(fit, &visit, arguments, seconds);
    bool is_audit = !is_surprise && is_audited(fit, &visit);
    double owed = 0;

    if (!is_surprise && !is_audit && curve_of(&visit) == &visit.cell->shared)
        company_add_check(&visit.cell->company, seconds / visit.size,
                          curve_noise(&visit.cell->shared));
    if (!is_surprise && (!is_audit || caller->is_apart))
        curve_add(curve_of(&visit), number_of(&visit), cost_times(cost.time, 1 / visit.size));
    if (is_audit)
        owed = audit_rank(fit, &visit, seconds);
    if (is_known(fit))
        spread_add_sample(&visit.cell->spread,
                          (uint64_t)(visit.cell->shared.runs - 1) / SAMPLES_COMPARED,
                          SAMPLES_COMPARED, seconds / visit.size);
    if (visit.is_first)
        fit->first_calls_seconds += cost.time.flops;
    caller->has_run = true;
    caller->latest_run = ++fit->runs;
    add_sample(visit.cell, cost);
    count(fit, &visit, cost.time);
    if (is_known(fit))
        return 0;
    observe(fit, arguments, (struct measurement){cost, visit.is_first});
    if (is_surprise || fit->observed_count >= fit->next_selection)
        select_again(fit);
    return owed;
}

double fit_doubt(const struct fit *fit)
{
    double variance = 0;

    for (size_t i = 0; i < fit->cells.count; i++) {
        const struct cell *cell = fit->cells.items[i];

        variance += curve_doubt(&cell->first) + curve_doubt(&cell->shared);
        for (size_t rank = 0; rank < cell->visitor_capacity; rank++)
            variance += cell->visitors[rank].own ? curve_doubt(cell->visitors[rank].own) : 0;
    }
    return sqrt(variance);
}

size_t fit_unmeasured_ranks(const struct fit *fit)
{
    size_t count = 0;

    for (size_t i = 0; i < fit->caller_capacity && !is_known(fit); i++)
        count += fit->callers[i].calls > 0 && !fit->callers[i].has_run;
    return count;
}
