#include "compute/warming/warming.h"

#include "base/map.h"
#include "base/system/real_cores.h"
#include "compute/burst.h"
#include "compute/pace/coldness.h"
#include "compute/traffic/allotment.h"
#include "compute/warming/comparison.h"
#include "compute/warming/working_set.h"
#include "settings/settings.h"

#include <errno.h>
#include <math.h>

enum {
    PLACES = 1 << 10,
    MOST_POINTS = 32,
    MOST_VISITS_LISTED = 8,
    /* A trial is given up after so many bursts of its rank, or so many long ones of each other. */
    MOST_BURSTS = 4096,
    LONGEST_ABSENCE = 64
};

/* Of a trail, those of the last five calls. */
static const uint64_t POINT_BITS = (UINT64_C(1) << 40) - 1;

/* Trials may take so many seconds, and this share of the computation. */
static const double FIRST_CREDIT = 4.5e-3, SHARE_FOR_TRIALS = 0.007;

/* Seconds. A shorter burst is not the one that a place is known for. */
static const double SHORTEST_COMPARED = 0.5e-6;

/* The seconds of computation that `usual_seconds` looks back on. */
static const double USUAL_MEMORY = 2e-3;

/* Bytes. Any core has the first, and no preview lists more than the other. */
static const double LEAST_CACHE = 1 << 20, MOST_CACHE = 7 << 20;

/* The places at which bursts are long. The table forgets rather than grow. */
static struct visits {
    uint64_t place;
    size_t count;
    double seconds; /* of late */
} visits[PLACES];

static double credit = FIRST_CREDIT;
static double least_credit;    /* that the next trial needs */
static double usual_seconds;   /* of late, of the long burst that the job is most likely to be in */
static int visits_to_list = 1; /* a loop may come to one place several times in a turn */

static struct {
    struct process *rank; /* NULL between trials */
    uint64_t place;       /* the one that it began at */
    double seconds;       /* of the burst there */
    int visits_left;      /* while it lists lines */
    size_t bursts, most_bursts, absence;
    double credit_at_start;
    bool has_gained, has_verdict;
    struct point {
        uint64_t place, trail;
        struct comparison comparison;
    } points[MOST_POINTS];
    int point_count;
} trial;

static struct visits *visits_of(uint64_t place)
{
    return &visits[hash_word(place) % PLACES];
}

static bool leads_to_long_bursts(const struct process *self)
{
    return visits_of(self->pace.calls)->place == self->pace.calls;
}

/* A host that does not describe its caches has this machine's. */
static double cache_of(const struct process *self)
{
    static double real_share;
    const struct cpu *cpu = self->cpu;

    if (nodes_are_modelled && core_at(self->index)->spec->cache_size > 0)
        return fmin(fmax(cache_share_of(self), LEAST_CACHE), MOST_CACHE);
    if (real_share == 0)
        real_share = fmax(real_cache_bytes("") / (double)real_core_count(), LEAST_CACHE);
    return fmin(real_share, MOST_CACHE) * fmin(1, (double)cpu->spec->cores / cpu->residents);
}

static void end_trial(void)
{
    trial.rank->is_on_trial = trial.rank->pace.is_warm = false;
    trial.rank = NULL;
}

static void begin_trial(struct process *self, double seconds)
{
    trial = (__typeof__(trial)){.rank = self,
                                .place = self->pace.calls,
                                .seconds = seconds,
                                .visits_left = visits_to_list,
                                .most_bursts = MOST_BURSTS,
                                .credit_at_start = credit};
    self->is_on_trial = true;
    least_credit = 0;
    working_set_clear();
}

/* NULL if there is no room for it. */
static struct point *point_of(const struct process *self)
{
    const struct point wanted = {.place = self->pace.calls, .trail = self->pace.trail & POINT_BITS};

    for (struct point *each = trial.points; each < trial.points + trial.point_count; each++)
        if (each->place == wanted.place && each->trail == wanted.trail)
            return each;
    if (trial.point_count == MOST_POINTS)
        return NULL;
    trial.points[trial.point_count] = wanted;
    return &trial.points[trial.point_count++];
}

static bool prepares_next(const struct process *self)
{
    if (!leads_to_long_bursts(self))
        return false;
    if (trial.visits_left > 0)
        return true;

    const struct point *point = point_of(self);
    return point && comparison_wants_warmth(&point->comparison);
}

static void judge_list(const struct process *self, bool is_whole)
{
    if (working_set_bytes() > cache_of(self)) {
        coldness_learn(trial.place, trial.seconds, trial.seconds);
        visits_to_list = 1;
        least_credit = FIRST_CREDIT;
        end_trial();
    } else if (!is_whole) {
        least_credit = 2 * (trial.credit_at_start - fmin(credit, 0));
        end_trial();
    }
}

static void begin_burst(struct process *self)
{
    if (!self->is_timed || self->has_threads || self->open_samples || self->is_studied) {
        end_trial();
        return;
    }
    if (!prepares_next(self))
        return;

    int own_errno = errno;
    double start = stopwatch_wall_time();
    enum listing listing = LISTING_WHOLE;

    self->in_program = false;
    self->pace.is_warm = trial.visits_left == 0;
    if (self->pace.is_warm)
        working_set_fetch();
    else
        listing = working_set_add_burst(credit);
    self->in_program = true;
    if (listing == LISTING_IS_PREVIEWED)
        return;
    credit -= stopwatch_wall_time() - start;
    judge_list(self, listing == LISTING_WHOLE);
    errno = own_errno;
    stopwatch_start();
}

static void compare(const struct process *self, double seconds)
{
    struct point *point = point_of(self);

    if (!point || comparison_is_complete(&point->comparison))
        return;
    point->comparison.seconds[point->comparison.count++] = seconds;
    if (!comparison_is_complete(&point->comparison))
        return;

    struct verdict verdict = comparison_judge(&point->comparison);
    if (verdict.cold > 0)
        coldness_learn(point->place, verdict.cold, verdict.warm);
    trial.has_verdict |= verdict.cold > 0;
    trial.has_gained |= verdict.cold > verdict.warm;
}

static void end_burst_on_trial(struct process *self, double seconds)
{
    bool is_compared = seconds >= SHORTEST_COMPARED && leads_to_long_bursts(self);

    trial.bursts++;
    trial.absence = 0;
    if (is_compared && trial.visits_left == 0)
        compare(self, seconds);
    else if (is_compared && self->pace.calls == trial.place && --trial.visits_left == 0)
        trial.most_bursts = (COMPARED_BURSTS + 3) * trial.bursts;
    self->pace.is_warm = false;
    if (trial.bursts < trial.most_bursts)
        return;
    /* The first credit is for trials that fail. */
    if (trial.has_verdict)
        least_credit = FIRST_CREDIT;
    if (!trial.has_gained)
        visits_to_list = visits_to_list < MOST_VISITS_LISTED ? 2 * visits_to_list : 1;
    end_trial();
}

static bool is_worth_a_trial(const struct process *self, const struct visits *seen)
{
    bool is_in_loop = seen->count > process_count();

    return is_in_loop && seen->seconds >= usual_seconds / 2 &&
           credit >= fmax(least_credit, LISTING_SLOWDOWN * seen->seconds) && !self->has_threads &&
           !self->open_samples;
}

static const struct visits *note_visit(uint64_t place, double seconds)
{
    const double weight_of_latest = 0.125;
    struct visits *seen = visits_of(place);

    if (seen->place != place)
        *seen = (struct visits){.place = place, .seconds = seconds};
    seen->count++;
    seen->seconds += weight_of_latest * (seconds - seen->seconds);
    usual_seconds += (seconds - usual_seconds) * fmin(1, seconds / USUAL_MEMORY);
    return seen;
}

static void end_burst(struct process *self, const struct burst_record *burst)
{
    double seconds = burst->cpu_seconds * fmax(self->pace.coldness, 1);

    if (self->is_on_trial) {
        end_burst_on_trial(self, seconds);
        return;
    }

    const struct visits *seen = note_visit(self->pace.calls, seconds);
    credit += SHARE_FOR_TRIALS * burst->raw_seconds;
    if (trial.rank && ++trial.absence > LONGEST_ABSENCE * process_count())
        end_trial();
    if (trial.rank || !is_worth_a_trial(self, seen))
        return;
    if (working_set_works())
        begin_trial(self, seen->seconds);
    else
        burst_trial_rules = NULL;
}

void warming_start(void)
{
    static const struct burst_trial_rules rules = {
        .prepares_next = prepares_next, .begin = begin_burst, .end = end_burst};

    if (settings.corrects_pace && settings.simulate_computation && process_count() > 1)
        burst_trial_rules = &rules;
}
