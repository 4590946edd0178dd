#include "compute/pace/pace.h"

#include "base/memory.h"
#include "compute/pace/backing.h"
#include "compute/pace/coldness.h"
#include "compute/pace/interrupts.h"
#include "compute/pace/ratios.h"
#include "compute/pace/states.h"

#include <math.h>
#include <sys/param.h>

enum {
    /* Both tables forget rather than grow. */
    SITES = 1 << 12,
    ROUTINES_PER_RANK = 1 << 9,
    MOST_ROUTINES = 1 << 20,
    /* Among the states of a burst. */
    HAS_MOVED = 2 << CORE_FREE
};

/* Seconds. Shorter bursts teach nothing, and so a program that has no others pays for no gauge. */
static const double SHORTEST_LESSON = 4e-6, SHORTEST_CORRECTED = 1e-6;

/* Seconds. One reading of the gauge tells of no more than this, however long its stint. */
static const double LONGEST_WITNESSED = 10e-3;

/* A series whose length has changed by more may be doing other work each time. */
static const double LARGEST_STEADY_CHANGE = 1.2;

/* Shares: what counts of a corrected burst's excess, and the largest excess that is doubted. */
static const double NEWS_IF_DISTURBED = 0.25, LARGEST_DOUBTED = 0.7;

/* Seconds. A shorter burst brings back little of what the caches have lost. */
static const double SHORTEST_REFILLING = 50e-6;

static const double LARGEST_ERROR = 0.1, LARGEST_PACE = 2.5;

/* Bursts that may each do the same work. */
struct series {
    float latest;        /* 0 if there was none */
    unsigned char state; /* of the latest */
    bool is_steady;
};

/* The bursts that follow one trail of calls. Ranks that are alike teach within their first step. */
struct site {
    uint64_t trail;
    struct series of_all_ranks;
    struct ratios slowed[SLOW_STATES];
};

/* The same in one rank. */
struct routine {
    uint32_t tag;
    struct series series;
    float latest, earlier; /* as corrected */
};

double pace_shortest_stint = INFINITY;
double pace_unexplained_seconds;

static struct site *sites;
static struct routine *routines;
static size_t routine_count;
static bool has_several_ranks;
static struct ratios slowed_anywhere[SLOW_STATES];
static double slow_in_a_row; /* seconds since a stint last ended on a free core */

void pace_start(size_t rank_count)
{
    gauges_start();
    backing_start();
    has_several_ranks = rank_count > 1;
    sites = reserve_zeroed(SITES, sizeof *sites);
    routine_count = MIN(rank_count * ROUTINES_PER_RANK, MOST_ROUTINES);
    routines = reserve_hash_table(routine_count, sizeof *routines);
    pace_shortest_stint = SHORTEST_LESSON;
}

static struct site *slot_of(uint64_t trail)
{
    return &sites[hash_word(trail) % SITES];
}

/* NULL unless they are telling. */
static const struct ratios *ratios_of_site(const struct process *self, enum core_state state)
{
    const struct site *site = slot_of(self->pace.trail);
    const struct ratios *slowed = &site->slowed[state];

    return site->trail == self->pace.trail && ratios_are_telling(slowed, LARGEST_ERROR) ? slowed
                                                                                        : NULL;
}

static double pace_in(const struct process *self, enum core_state state)
{
    if (state == CORE_FREE)
        return 1;

    const struct ratios *slowed = ratios_of_site(self, state);
    if (!slowed && ratios_are_telling(&slowed_anywhere[state], LARGEST_ERROR))
        slowed = &slowed_anywhere[state];
    return slowed ? fmax(1, fmin(slowed->median, LARGEST_PACE)) : 1;
}

double pace_under(const struct process *self, float strain)
{
    double coldness = coldness_is_known ? coldness_at_most(self->pace.calls) : 1;

    return pace_in(self, core_state_of(strain)) * coldness;
}

static double with_own_caches(struct process *self, double seconds)
{
    if (!coldness_is_known || self->pace.is_warm || self->pace.is_uncorrected || seconds == 0)
        return seconds;

    double corrected = coldness_correct(self->pace.calls, seconds);
    self->pace.coldness = (float)(seconds / corrected);
    return corrected;
}

double pace_correct(struct process *self, struct stint stint)
{
    enum core_state first = core_state_of(stint.first);
    enum core_state last = core_state_of(stint.last);

    if (stint.seconds >= SHORTEST_LESSON) {
        core_states_note(stint);
        slow_in_a_row = last == CORE_FREE ? 0 : slow_in_a_row + stint.seconds;
        if (last != CORE_FREE && !ratios_of_site(self, last))
            pace_unexplained_seconds += fmin(stint.seconds, LONGEST_WITNESSED);
        self->pace.seconds += (float)stint.seconds;
        self->pace.ended_at = stint.ended_at;
        self->pace.states |= 1U << first | 1U << last;
    }
    return with_own_caches(self, stint.seconds / 2 *
                                     (1 / pace_in(self, first) + 1 / pace_in(self, last)));
}

void pace_note_move(struct process *self)
{
    if (self->pace.states)
        self->pace.states |= HAS_MOVED;
}

void pace_note_probe(struct process *self)
{
    self->pace.after_probe = 2;
}

static struct site *claim_site(uint64_t trail)
{
    struct site *site = slot_of(trail);

    if (site->trail != trail) {
        for (int state = 0; state < SLOW_STATES; state++)
            ratios_clear(&site->slowed[state]);
        *site = (struct site){.trail = trail};
    }
    return site;
}

static struct routine *claim_routine(const struct process *self)
{
    uint64_t key = hash_word(hash_word(self->pace.trail) + (uint64_t)self->index);
    struct routine *routine = &routines[key % routine_count];
    uint32_t tag = (uint32_t)(key >> 32);

    touch_as_writer(routine);
    if (routine->tag != tag)
        *routine = (struct routine){.tag = tag};
    return routine;
}

static void note_slowdown(struct site *site, enum core_state state, double ratio)
{
    ratios_add(&site->slowed[state], ratio);
    ratios_add(&slowed_anywhere[state], ratio);
    if (ratios_are_telling(&slowed_anywhere[state], LARGEST_ERROR))
        pace_shortest_stint = SHORTEST_CORRECTED;
}

static void extend(struct series *series, struct site *site, float seconds, enum core_state state)
{
    float latest = series->latest;

    if (state == series->state)
        series->is_steady = fmaxf(seconds, latest) < LARGEST_STEADY_CHANGE * fminf(seconds, latest);
    else if (series->is_steady && series->state == CORE_FREE)
        note_slowdown(site, state, seconds / latest);
    else if (series->is_steady && state == CORE_FREE)
        note_slowdown(site, series->state, latest / seconds);
    series->latest = seconds;
    series->state = (unsigned char)state;
}

static void learn(const struct process *self, struct routine *routine, enum core_state state)
{
    struct site *site = claim_site(self->pace.trail);

    if (has_several_ranks)
        extend(&site->of_all_ranks, site, self->pace.seconds, state);
    extend(&routine->series, site, self->pace.seconds, state);
}

/*
 * A correction is right only on average, and its noise would delay every rank that waits for this
 * one. Work that grows or shrinks must not lag.
 */
static double trim(const struct routine *routine, double seconds)
{
    double expected = routine->latest * fmaxf(1, routine->latest / routine->earlier);
    double excess = seconds - expected;
    if (excess <= 0 || excess > LARGEST_DOUBTED * expected)
        return seconds;
    return expected + NEWS_IF_DISTURBED * excess;
}

static double conclude_routine(struct process *self, double measured)
{
    struct routine *routine = claim_routine(self);
    double expected = fmaxf(routine->latest, routine->earlier);
    double seconds = interrupts_remove_beat(self, expected, measured);
    bool is_disturbed = self->pace.states != 1U << CORE_FREE || self->pace.after_probe > 0;
    double charged =
        interrupts_remove_stray(self, routine->earlier > 0 ? expected : seconds, seconds);

    /* Cold caches make any routine unsteady. */
    if (routine->earlier > 0 &&
        ((is_disturbed && routine->series.is_steady) || self->pace.coldness > 1))
        charged = trim(routine, charged);
    routine->earlier = routine->latest;
    routine->latest = (float)seconds;
    if (__builtin_popcount(self->pace.states) == 1)
        learn(self, routine, (enum core_state)__builtin_ctz(self->pace.states));
    return charged;
}

double pace_conclude(struct process *self, double seconds)
{
    /* Its bursts differ on purpose. */
    double charged = self->is_on_trial ? seconds : conclude_routine(self, seconds);

    if (self->pace.after_probe > 0 && seconds > SHORTEST_REFILLING)
        self->pace.after_probe--;
    interrupts_count_burst(seconds);
    self->pace.seconds = 0;
    self->pace.states = 0;
    return charged;
}

void pace_seek_free_core(void)
{
    static double patience = 2e-3;

    if (slow_in_a_row < patience)
        return;
    slow_in_a_row = 0;
    patience *= 2;
    gauge_change_core();
}
