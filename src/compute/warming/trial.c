#include "compute/warming/trial.h"

#include "compute/pace/coldness.h"
#include "compute/pace/stopwatch.h"
#include "compute/warming/allowance.h"
#include "compute/warming/comparison.h"
#include "compute/warming/early.h"
#include "compute/warming/holdings.h"
#include "compute/warming/visits.h"
#include "compute/warming/working_set.h"
#include "process/peak_memory.h"

#include <errno.h>
#include <math.h>

enum {
    MOST_POINTS = 32,
    MOST_VISITS_LISTED = 8,
    /* A short loop's points are at first told apart by the calls before it, and some turns do not
     * count. */
    MOST_TURNS = COMPARED_BURSTS + 18,
    /* A trial is given up after so many bursts of its rank, or so many long ones of each other. */
    MOST_BURSTS = 4096,
    LONGEST_ABSENCE = 64,
    /* Or once so many that were fetched have turned out short. */
    MOST_WASTED = 64
};

/* Of a trail, those of the last five calls. */
static const uint64_t POINT_BITS = (UINT64_C(1) << 40) - 1;

/* Trials that list lines may take so many seconds, and this share of the computation. */
static const double FIRST_CREDIT = 4.5e-3, SHARE_FOR_TRIALS = 0.007;

/* Ranks that cannot be fetched whole wait for the first verdict, so it gets up to so much more. */
static const double MOST_ADVANCED = 0.15, SHARE_ADVANCED = 0.15;

/* Bytes. Any core's own cache holds so many. */
static const double LEAST_CACHE = 1 << 20;

static double credit = FIRST_CREDIT;
static double advance_left = MOST_ADVANCED;
static double least_credit;    /* that the next trial needs */
static int visits_to_list = 1; /* a loop may come to one place several times in a turn */
static bool cannot_list;

static struct {
    struct process *rank; /* NULL between trials */
    bool is_whole;        /* all its holdings are fetched, and nothing is listed */
    uint64_t place;       /* the one that it began at */
    double seconds;       /* of the burst there */
    int visits_left;      /* of its first turn, in which it lists lines */
    size_t bursts, bursts_in_turn, absence, wasted;
    size_t others; /* long bursts of other ranks */
    double credit_at_start;
    double longest_fetch;
    double excused; /* of the present burst */
    bool has_gained, has_verdict;
    struct point {
        uint64_t place, trail;
        size_t latest_burst, others_before;
        struct comparison comparison;
    } points[MOST_POINTS];
    int point_count;
} trial;

static void end_trial(void)
{
    trial.rank->is_on_trial = false;
    trial.rank = NULL;
}

/* NULL if the place's bursts are short, or there is no room for it. */
static struct point *point_of(const struct process *self)
{
    const struct point wanted = {.place = self->pace.calls, .trail = self->pace.trail & POINT_BITS};
    const struct visits *seen = visits_at(wanted.place);

    if (!seen || (trial.is_whole && visits_are_minor(seen)))
        return NULL;
    for (struct point *each = trial.points; each < trial.points + trial.point_count; each++)
        if (each->place == wanted.place && each->trail == wanted.trail)
            return each;
    if (trial.point_count == MOST_POINTS)
        return NULL;
    trial.points[trial.point_count] = wanted;
    return &trial.points[trial.point_count++];
}

/* While the other ranks are fetched, this one too is cold only to be compared. */
static bool is_left_cold(const struct point *point)
{
    return point && point->comparison.reference > 0 &&
           !comparison_is_complete(&point->comparison) &&
           !comparison_wants_warmth(&point->comparison);
}

bool trial_prepares_next(const struct process *self)
{
    const struct visits *seen = visits_at(self->pace.calls);

    if (trial.is_whole)
        return seen && !visits_are_minor(seen);
    if (trial.visits_left > 0)
        return seen;

    const struct point *point = point_of(self);
    return point && comparison_wants_warmth(&point->comparison);
}

static void judge(uint64_t place, double cold, double warm)
{
    struct visits *seen = visits_at(place);

    coldness_learn(place, cold, warm);
    if (seen)
        seen->is_judged = true;
}

static void judge_list(const struct process *self, bool is_complete)
{
    if (working_set_bytes() > fmax(cache_bytes_of(self), LEAST_CACHE)) {
        judge(trial.place, trial.seconds, trial.seconds);
        visits_to_list = 1;
        advance_left = 0;
        least_credit = FIRST_CREDIT;
        end_trial();
    } else if (!is_complete) {
        least_credit = 2 * (trial.credit_at_start - fmin(credit, 0));
        end_trial();
    }
}

static void fetch_whole(struct process *self, double start)
{
    if (is_left_cold(point_of(self)))
        return;
    self->pace.is_warm = holdings_fetch(self, cache_bytes_of(self));
    allowance_spend(holdings_bytes(self));
    trial.longest_fetch = fmax(trial.longest_fetch, stopwatch_wall_time() - start);
    if (!self->pace.is_warm)
        end_trial();
}

void trial_begin_burst(struct process *self)
{
    if (!self->is_timed || self->has_threads || self->open_samples || self->is_studied) {
        end_trial();
        return;
    }
    if (!trial_prepares_next(self))
        return;

    int own_errno = errno;
    double start = stopwatch_wall_time();
    enum listing listing = LISTING_WHOLE;

    self->in_program = false;
    if (trial.is_whole) {
        fetch_whole(self, start);
    } else if (trial.visits_left > 0) {
        listing = working_set_add_burst(credit);
    } else {
        working_set_fetch();
        self->pace.is_warm = true;
    }
    self->in_program = true;
    if (listing == LISTING_IS_PREVIEWED)
        return;
    if (!trial.is_whole) {
        credit -= stopwatch_wall_time() - start;
        judge_list(self, listing == LISTING_WHOLE);
    }
    errno = own_errno;
    stopwatch_start();
}

/* All would wait for a rank that is left cold. That cannot have cost it more than a fetch takes. */
double trial_excuse(struct process *self, double seconds)
{
    const struct point *point = trial.is_whole ? point_of(self) : NULL;

    trial.excused = 0;
    if (is_left_cold(point)) {
        trial.excused = fmax(0, fmin(seconds - point->comparison.reference, trial.longest_fetch));
        self->pace.is_warm = true;
    }
    return seconds - trial.excused;
}

static void compare(struct point *point, double seconds)
{
    /* A rank whose messages have all come runs turn after turn, and stays warm. */
    bool has_cooled = trial.others - point->others_before >= (process_count() - 1) / 2;

    point->latest_burst = trial.bursts;
    point->others_before = trial.others;
    if (trial.is_whole && point->comparison.reference == 0) {
        point->comparison.reference = seconds;
        return;
    }
    if (comparison_is_complete(&point->comparison) ||
        (!has_cooled && !comparison_wants_warmth(&point->comparison)))
        return;
    point->comparison.seconds[point->comparison.count++] = seconds;
    if (!comparison_is_complete(&point->comparison))
        return;

    struct verdict verdict = comparison_judge(&point->comparison);
    if (verdict.cold > 0)
        judge(point->place, verdict.cold, verdict.warm);
    trial.has_verdict |= verdict.cold > 0;
    trial.has_gained |= verdict.cold > verdict.warm;
}

/* A rank may also map memory, or have it in its libraries' variables. */
static bool holds_most_memory(const struct process *self)
{
    return !holdings_may_fit(self, job_peak_bytes() / (double)process_count() / 2);
}

static void conclude(void)
{
    if (trial.is_whole) {
        /* A list would only refine that, and can wait. */
        if (trial.has_gained || holds_most_memory(trial.rank))
            least_credit = credit + FIRST_CREDIT;
    } else {
        advance_left = trial.has_gained ? 0 : advance_left;
        /* The first credit is for trials that fail. */
        least_credit = trial.has_verdict ? FIRST_CREDIT : least_credit;
        if (!trial.has_gained)
            visits_to_list = visits_to_list < MOST_VISITS_LISTED ? 2 * visits_to_list : 1;
    }
    end_trial();
}

static bool is_over(void)
{
    if (trial.wasted > MOST_WASTED)
        return true;
    if (trial.visits_left > 0)
        return trial.bursts >= MOST_BURSTS;
    if (trial.bursts >= MOST_TURNS * trial.bursts_in_turn)
        return true;
    for (const struct point *each = trial.points; each < trial.points + trial.point_count; each++)
        if (!comparison_is_complete(&each->comparison) &&
            trial.bursts - each->latest_burst <= 2 * trial.bursts_in_turn)
            return false;
    return trial.has_verdict;
}

void trial_end_burst(struct process *self, double seconds)
{
    bool is_long = seconds >= SHORTEST_WARMED;
    bool is_listing = !trial.is_whole && trial.visits_left > 0;
    struct point *point = is_long && !is_listing ? point_of(self) : NULL;

    trial.bursts++;
    trial.absence = 0;
    trial.wasted += trial.is_whole && self->pace.is_warm && !is_long;
    if (point)
        compare(point, seconds + trial.excused);
    if (is_long && trial.visits_left > 0 && self->pace.calls == trial.place &&
        --trial.visits_left == 0)
        trial.bursts_in_turn = trial.bursts;
    if (is_listing && trial.visits_left == 0)
        holdings_learn(self, working_set_lines(), working_set_bytes() / CACHE_LINE);
    if (is_over())
        conclude();
}

static void begin_trial(struct process *self, const struct visits *seen, double latest_seconds)
{
    bool is_whole = self->pace.is_warm;

    trial = (__typeof__(trial)){.rank = self,
                                .is_whole = is_whole,
                                .place = self->pace.calls,
                                .seconds = seen->seconds,
                                .visits_left = is_whole ? 1 : visits_to_list,
                                .credit_at_start = credit};
    self->is_on_trial = true;
    if (is_whole) {
        point_of(self)->comparison.reference = latest_seconds;
    } else {
        least_credit = 0;
        working_set_clear();
    }
}

static bool is_worth_a_fetch(const struct visits *seen)
{
    return !seen->is_judged && !visits_are_minor(seen);
}

static bool gets_advance(const struct process *self)
{
    return advance_left > 0 && !holdings_may_fit(self, cache_bytes_of(self));
}

static bool is_worth_a_list(const struct process *self, const struct visits *seen)
{
    /* What matters is at first judged by the long bursts of the program's start. */
    bool matters = visits_matter(seen) || (gets_advance(self) && !visits_are_minor(seen));

    if (cannot_list || !matters || credit < fmax(least_credit, LISTING_SLOWDOWN * seen->seconds))
        return false;
    cannot_list = !working_set_works();
    return !cannot_list;
}

static void earn_credit(const struct process *self, double seconds)
{
    credit += SHARE_FOR_TRIALS * seconds;
    if (gets_advance(self)) {
        credit += fmin(advance_left, SHARE_ADVANCED * seconds);
        advance_left -= SHARE_ADVANCED * seconds;
    }
}

void trial_consider(struct process *self, double seconds, double raw_seconds)
{
    const struct visits *seen = visits_note(self->pace.calls, seconds);

    earn_credit(self, raw_seconds);
    trial.others++;
    if (trial.rank && ++trial.absence > LONGEST_ABSENCE * process_count())
        end_trial();
    if (trial.rank || self->has_threads || !visits_exceed(seen, 1))
        return;
    if (self->pace.is_warm ? is_worth_a_fetch(seen) : is_worth_a_list(self, seen))
        begin_trial(self, seen, seconds);
}
