#include "workers/slowdown.h"

#include <math.h>

enum {
    /* So many run alone as soon as they can, and make up to two pairs each. */
    FIRST_SOLOS = 6,
    /* The same, while the pairs hint at a large slowdown and do not settle it. */
    FIRST_SOLOS_IN_DOUBT = 16
};

/* A solo follows a pause, and is about so much shorter than the same burst with one worker. */
static const float HEAD_START = 0.025F;

/* With this standard error, the pairs show only that the lengths of the bursts vary. */
static const double USELESS_ERROR = 0.05;

static const float LARGE_SLOWDOWN = 1.15F;

/* Of the workers' time, what solos may waste. A place that is slowed down deserves more. */
static const double USUAL_SHARE = 0.012, SHARE_IF_SLOWED = 0.025;

/* Seconds. Shorter bursts get only their share. */
static const double SHORTEST_URGENT = 200e-6;

/* The seconds that solos may still waste. */
static double credit;

void slowdown_note_pair(struct slowdown *slowdown, double in_company, double alone)
{
    const struct ratios *ratios = &slowdown->ratios;

    ratios_add(&slowdown->ratios, in_company / alone);

    /* Where the median is too rough, the slowdown is at least what the pairs prove. */
    float ratio = ratios_are_telling(ratios, USELESS_ERROR) ? ratios->median : ratios->low;
    slowdown->excess = fmaxf(0, ratio - 1 - HEAD_START);
}

bool slowdown_is_open(const struct slowdown *slowdown)
{
    return slowdown->ratios.count < KEPT_RATIOS / 2;
}

bool slowdown_is_unknowable(const struct slowdown *slowdown)
{
    return !slowdown_is_open(slowdown) && slowdown->ratios.error >= USELESS_ERROR;
}

bool slowdown_wants_solo(const struct slowdown *slowdown, double seconds)
{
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
