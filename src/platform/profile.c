#include "platform/profile.h"

#include "base/memory.h"
#include "base/message.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    MOST_DRAWN_CHANGES = 1 << 24
};

void profile_destroy(struct profile *profile)
{
    free(profile->origin);
    free(profile->changes);
    free(profile->draws);
    free(profile);
}

/* Not 0, which has no logarithm. erand48() itself is replaced, for the ranks' sake. */
static double roll(struct profile *profile)
{
    struct drand48_data generator = {0};
    double value = 0;

    erand48_r(profile->dice, &generator, &value);
    return 1 - value;
}

static double draw(struct profile *profile, struct variate variate)
{
    double a = variate.parameters[0];
    double b = variate.parameters[1];
    double chance = roll(profile);

    switch (variate.law) {
    case LAW_NORMAL: /* Box and Muller's transform */
        return fmax(0, a + b * sqrt(-2 * log(chance)) * cos(2 * M_PI * roll(profile)));
    case LAW_UNIFORM:
        return a + (b - a) * chance;
    case LAW_EXPONENTIAL:
        return -log(chance) / a;
    default:
        return a;
    }
}

static void draw_past(struct profile *profile, double date)
{
    if (!profile->draws || profile->draw_count == 0)
        return;
    for (size_t count = profile->change_count; profile->draws_loop || count < profile->draw_count;
         count++) {
        double latest = count > 0 ? profile->changes[count - 1].date : 0;
        const struct draw *next = &profile->draws[count % profile->draw_count];

        if (latest > date)
            return;
        if (count == MOST_DRAWN_CHANGES)
            die("the profile %s makes more than the limit of %d random changes in %g s",
                profile->origin, MOST_DRAWN_CHANGES, latest);
        if (count > 0 && next == profile->draws)
            latest += profile->pause;
        profile->changes =
            make_room(profile->changes, count, &profile->change_capacity, sizeof(struct change));
        profile->changes[count].date = latest + draw(profile, next->delay);
        profile->changes[count].value = draw(profile, next->value);
        profile->change_count++;
    }
}

/* Changes are numbered on through the repetitions. */
static double date_of(const struct profile *profile, uint64_t change)
{
    uint64_t round = change / profile->change_count;

    if (round > 0 && profile->period == 0)
        return INFINITY;
    return (double)round * profile->period + profile->changes[change % profile->change_count].date;
}

/* The first change after the date. */
static uint64_t next_change(const struct profile *profile, double date)
{
    double rounds = profile->period > 0 ? floor(date / profile->period) : 0;

    if (rounds * (double)profile->change_count > 0x1p50)
        die("the period of the profile %s is too short to tell apart at %g s", profile->origin,
            date);

    /* A round more on each side allows for rounding. */
    uint64_t low = (uint64_t)fmax(0, rounds - 2) * profile->change_count;
    uint64_t high = (uint64_t)(rounds + 2) * profile->change_count;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (date_of(profile, middle) <= date)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct stretch profile_at(struct profile *profile, double date, double initial)
{
    if (!profile)
        return (struct stretch){initial, INFINITY};
    draw_past(profile, date);

    uint64_t next = next_change(profile, date);
    double value = next > 0 ? profile->changes[(next - 1) % profile->change_count].value : initial;
    return (struct stretch){value, date_of(profile, next)};
}

double profile_next_outage(struct profile *profile, double date)
{
    if (!profile)
        return INFINITY;

    /* A loop that has no outage in two rounds has none at all. */
    size_t lines = profile->draws ? profile->draw_count : profile->change_count;
    for (size_t seen = 0; date < INFINITY && seen <= 2 * lines; seen++) {
        struct stretch state = profile_at(profile, date, 1);
        if (state.value == 0)
            return date;
        date = state.until;
    }
    return INFINITY;
}
