#include "workers/recess.h"

#include <sys/param.h>

enum {
    MOST_PLACES = 1024
};

/* All times are seconds of computation. Beside a longer turn, to fill a cache costs little. */
static const double LONGEST_TURN = 0.1;

/* For data to come back from another cache, however short a turn seems. */
static const double LEAST_SETTLING = 5e-3;

/* Of the time on workers, what recesses may waste. A short job is spared the first. */
static const double FIRST_SHARE = 0.05, LATER_SHARE = 0.02, LEAST_BEFORE_FIRST = 0.7;

/* By then the length of a turn is known. */
static const double LENGTHS_BEFORE_EARLY_ONE = 2.5;

/* The usual turn is a mean over the first so many. A rare routine counts as the second at most. */
static const double TURNS_REMEMBERED = 4, LONGEST_COUNTED = 2;

bool recess_is_on;

static struct {
    double idle_workers; /* in a recess */
    bool is_brief;
    double now;
    double turn;              /* the usual time between two visits to a routine */
    double away_since_recess; /* in such visits */
} job;

static struct {
    double start, length; /* of the latest; 0 before the first */
    struct slowdown *slowdowns[MOST_PLACES];
    size_t count;
} recess;

void recesses_start(size_t worker_count, bool is_brief)
{
    job = (__typeof__(job)){.idle_workers = (double)worker_count - 1, .is_brief = is_brief};
    recess.start = 0;
    recess.count = 0;
    recess_is_on = false;
}

static double time_before_recess(double length)
{
    double waste = length * job.idle_workers;

    if (recess.start > 0)
        return waste / LATER_SHARE;
    return job.is_brief ? LENGTHS_BEFORE_EARLY_ONE * length
                        : MAX(LEAST_BEFORE_FIRST, waste / FIRST_SHARE);
}

static void begin_if_due(void)
{
    double length = 2 * MAX(job.turn, LEAST_SETTLING);

    if (job.away_since_recess < time_before_recess(length) || job.turn > LONGEST_TURN)
        return;
    recess.start = job.now;
    recess.length = length;
    recess_is_on = true;
}

static void end_if_due(void)
{
    if (job.now < recess.start + recess.length)
        return;
    while (recess.count > 0)
        slowdown_end_recess(recess.slowdowns[--recess.count]);
    job.away_since_recess = 0;
    recess_is_on = false;
}

static void note_in_recess(struct slowdown *slowdown, struct routine *routine, double seconds)
{
    if (routine->ended_at <= (float)recess.start) {
        routine->before_recess = routine->company == COMPANY_OTHERS ? routine->latest : 0;
        return;
    }
    if (job.now < recess.start + recess.length / 2 || routine->before_recess == 0 ||
        recess.count == MOST_PLACES)
        return;
    if (slowdown_note_in_recess(slowdown, routine->before_recess, seconds))
        recess.slowdowns[recess.count++] = slowdown;
}

static void note_turn(struct routine *routine, double seconds)
{
    double scale = MAX(job.turn, LEAST_SETTLING);
    double latest = MIN(job.now - routine->ended_at, LONGEST_COUNTED * scale);

    if (routine->ended_at > 0)
        job.turn += (latest - job.turn) * MIN(1, seconds / (TURNS_REMEMBERED * scale));
    routine->ended_at = (float)job.now;
}

void recesses_note(const struct forecast *forecast, double seconds, bool was_away)
{
    struct routine *routine = routine_of(forecast);

    if (job.idle_workers == 0)
        return;
    job.now += seconds;
    if (was_away && routine && routine->ended_at > 0)
        job.away_since_recess += seconds;
    if (routine && recess_is_on && !was_away)
        note_in_recess(&forecast->place->slowdown, routine, seconds);
    if (routine)
        note_turn(routine, seconds);
    if (recess_is_on)
        end_if_due();
    else if (was_away)
        begin_if_due();
}
