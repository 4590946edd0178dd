#include "compute/pace/beats.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    PHASES = 400,
    CYCLES_KEPT = 32,
    MOST_HIT = PHASES / 5,
    /* A beat has had so many overruns more than this multiple of the mean for all phases. */
    FEWEST_HITS = 2,
    TIMES_CHANCE = 4
};

/* Seconds. All usual timers, of 100 to 1,000 Hz, come a whole number of times in it. */
static const double CYCLE = 20e-3;

/* Seconds, with what the interrupt has driven out of the caches. */
static const double LONGEST_BEAT = 600e-6;

/* One interrupt may take this multiple of the usual time. */
static const double MOST_OVER_USUAL = 3;

/* A share of the burst. Smaller overruns are so common that they would drown the beats. */
static const double LEAST_TELLING = 0.2;

static const float NEWS_IN_USUAL = 0.25F;

/* One moment of the cycle. */
static struct phase {
    uint32_t hits; /* a bit for each of the last cycles in which an overrun may have begun here */
    float usual;   /* excess */
} phases[PHASES];

static int64_t latest_cycle;
static int hit_count; /* of all phases, before the latest cycle */

/* Such a cycle tells nothing, and would hide the beats of the next ones. A job starts with some. */
static void forget_latest_if_crowded(void)
{
    int count = 0;

    for (const struct phase *phase = phases; phase < phases + PHASES; phase++)
        count += (int)(phase->hits & 1);
    for (struct phase *phase = phases; phase < phases + PHASES && count > MOST_HIT; phase++)
        phase->hits &= ~UINT32_C(1);
}

static void reach(int64_t cycle)
{
    int64_t age = cycle - latest_cycle;

    if (age <= 0)
        return;
    forget_latest_if_crowded();
    latest_cycle = cycle;
    hit_count = 0;
    for (struct phase *phase = phases; phase < phases + PHASES; phase++) {
        phase->hits = age < CYCLES_KEPT ? phase->hits << age : 0;
        hit_count += __builtin_popcount(phase->hits);
    }
}

static uint32_t bit_of(int64_t moment)
{
    int64_t age = latest_cycle - moment / PHASES;

    return age < CYCLES_KEPT ? UINT32_C(1) << age : 0;
}

static double longest_beat_at(int64_t moment)
{
    const struct phase *phase = &phases[moment % PHASES];
    int hits = __builtin_popcount(phase->hits & ~bit_of(moment));
    bool is_beat = (hits - FEWEST_HITS) * PHASES > TIMES_CHANCE * hit_count;

    return is_beat ? MOST_OVER_USUAL * phase->usual : 0;
}

static void note_hit(int64_t moment, double excess)
{
    struct phase *phase = &phases[moment % PHASES];

    phase->usual += (phase->hits ? NEWS_IN_USUAL : 1) * (float)(excess - phase->usual);
    phase->hits |= bit_of(moment);
}

double beats_explain(struct overrun overrun)
{
    if (overrun.excess > LONGEST_BEAT || overrun.expected > CYCLE / TIMES_CHANCE)
        return 0;

    int64_t first = (int64_t)(overrun.start * (PHASES / CYCLE));
    int64_t last = (int64_t)((overrun.start + overrun.expected) * (PHASES / CYCLE));
    double explained = 0;

    reach(last / PHASES);
    for (int64_t moment = first; moment <= last; moment++) {
        explained = fmax(explained, longest_beat_at(moment));
        if (overrun.excess > LEAST_TELLING * overrun.expected)
            note_hit(moment, overrun.excess);
    }
    return fmin(explained, overrun.excess);
}
