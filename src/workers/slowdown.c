#include "workers/slowdown.h"

#include <math.h>

enum {
    /* So many run alone as soon as they can, and make up to two pairs each. */
    FIRST_SOLOS = 6,
    /* The same, while the pairs hint at a large slowdown and do not settle it. */
    FIRST_SOLOS_IN_DOUBT = 16,
    FEWEST_IN_RECESS = 4
};

/* A solo follows a pause, and is about so much shorter than the same burst with one worker. */
static const float HEAD_START = 0.025F;

/* With this standard error, the pairs show only that the lengths of the bursts vary. */
static const double USELESS_ERROR = 0.05;

static const float LARGE_SLOWDOWN = 1.15F;

/* Of a pair in a recess. Beyond it, one of the two has done other work. */
static const double LARGEST_RATIO = 3;
static const double ERRORS_TO_PROVE = 2.5;
static const float NEWS_IN_RECESS = 0.5F;

/* Of the workers' time, what solos may waste. A place that is slowed down deserves more. */
static const double USUAL_SHARE = 0.012, SHARE_IF_SLOWED = 0.025;

/* Seconds. Shorter bursts get only their share. */
static const double SHORTEST_URGENT = 200e-6;

/* The seconds that solos may still waste. */
static double credit;

void slowdown_note_pair(struct slowdown *slowdown, double in_company, double alone)
{
    const struct ratios *ratios = &slowdown->ratios;

    if (slowdown->is_from_recess)
        return;
    ratios_add(&slowdown->ratios, in_company / alone);

    /* Where the median is too rough, the slowdown is at least what the pairs prove. */
    float ratio = ratios_are_telling(ratios, USELESS_ERROR) ? ratios->median : ratios->low;
    slowdown->excess = fmaxf(0, ratio - 1 - HEAD_START);
}

bool slowdown_note_in_recess(struct slowdown *slowdown, double in_company, double alone)
{
    struct recess_tally *tally = &slowdown->tally;
    float loss = (float)(in_company - alone);

    if (fmax(in_company, alone) > LARGEST_RATIO * fmin(in_company, alone))
        return false;
    tally->alone += (float)alone;
    tally->loss += loss;
    tally->squared_losses += loss * loss;
    return tally->count++ == 0;
}

/* By sums and not by a median, as the few bursts that have changed worker lose most. */
void slowdown_end_recess(struct slowdown *slowdown)
{
    struct recess_tally tally = slowdown->tally;

    slowdown->tally = (struct recess_tally){0};
    if (tally.count < FEWEST_IN_RECESS)
        return;

    double squares = fmax(0, tally.squared_losses - tally.loss * tally.loss / tally.count);
    double error = sqrt(squares * tally.count / (tally.count - 1));
    if (error > USELESS_ERROR * tally.alone && tally.loss < ERRORS_TO_PROVE * error)
        return;

    float before = slowdown->excess;
    float news = slowdown->is_from_recess ? NEWS_IN_RECESS : 1;
    slowdown->mean_loss += news * (tally.loss / tally.alone - slowdown->mean_loss);
    slowdown->excess = fmaxf(0, slowdown->mean_loss);
    if (!slowdown->is_from_recess)
        slowdown->arrears = fmaxf(0, 1 / (1 + before) - 1 / (1 + slowdown->excess));
    slowdown->is_from_recess = true;
}

bool slowdown_is_open(const struct slowdown *slowdown)
{
    return !slowdown->is_from_recess && slowdown->ratios.count < KEPT_RATIOS / 2;
}

bool slowdown_is_unknowable(const struct slowdown *slowdown)
{
    return !slowdown->is_from_recess && !slowdown_is_open(slowdown) &&
           slowdown->ratios.error >= USELESS_ERROR;
}

bool slowdown_wants_solo(const struct slowdown *slowdown, double seconds)
{
    if (slowdown->is_from_recess)
        return false;

    bool is_in_doubt =
        slowdown->ratios.median > LARGE_SLOWDOWN && slowdown->ratios.error >= USELESS_ERROR;
    bool is_urgent = slowdown->solo_count < (is_in_doubt ? FIRST_SOLOS_IN_DOUBT : FIRST_SOLOS) &&
                     seconds >= SHORTEST_URGENT;
    /* Its own length has no say, or the burst before a solo would tend to be a long one. */
    bool is_due = credit > 0;

    credit += seconds * (slowdown->excess > 0 ? SHARE_IF_SLOWED : USUAL_SHARE);
    return is_urgent || is_due;
}

void slowdown_count_solo(struct slowdown *slowdown, double seconds, size_t worker_count)
{
    /* The others first have to finish, which takes half a burst on average. */
    credit -= 1.5 * seconds * (double)(worker_count - 1);
    slowdown->solo_count++;
}
