#include "compute/warming/spot_checks.h"

#include <math.h>

enum {
    MOST_CHECKS = 8,
    ALIKE_TO_PROVE = 2,
    GAINS_TO_PROVE = 3
};

/* Ratios of a burst to a warm one. Beyond the last, it is doing other work. */
static const double ALIKE = 1.1, CLEAR_GAIN = 1.25, MOST_GAIN = 12;

static bool are_alike(double one, double other)
{
    return fmax(one, other) < ALIKE * fmin(one, other);
}

static double gain_in(const struct spot_outcomes *outcomes)
{
    return outcomes->gains >= GAINS_TO_PROVE ? outcomes->least_gain : 0;
}

/* A rank that runs twice in a row is warm anyway, so each gain outweighs two that were alike. */
bool spot_checks_show_no_gain(const struct spot_checks *self)
{
    return self->later.alike >= ALIKE_TO_PROVE * (1 + self->later.gains) &&
           gain_in(&self->later) == 0;
}

double spot_checks_gain(const struct spot_checks *self)
{
    bool are_later_ones_over = gain_in(&self->later) > 0 || self->later.count == MOST_CHECKS ||
                               spot_checks_show_no_gain(self);

    return gain_in(are_later_ones_over ? &self->later : &self->first);
}

void spot_checks_note_warm(struct spot_checks *self, double seconds)
{
    self->due = are_alike(seconds, self->warm) ? ALIKE_TO_PROVE : 0;
    self->warm = (float)seconds;
}

bool spot_check_begin(struct spot_checks *self, bool may_be_first)
{
    struct spot_outcomes *outcomes = may_be_first ? &self->first : &self->later;

    if (self->due == 0 || outcomes->count == MOST_CHECKS || gain_in(outcomes) > 0)
        return false;
    self->due--;
    outcomes->count++;
    return true;
}

double spot_check_conclude(struct spot_checks *self, double seconds, bool may_be_first)
{
    struct spot_outcomes *outcomes = may_be_first ? &self->first : &self->later;
    float excess = fmaxf(0, (float)seconds - self->warm);

    if (seconds > MOST_GAIN * self->warm)
        return 0;
    if (are_alike(seconds, self->warm)) {
        outcomes->alike++;
        return 0;
    }
    if (seconds > CLEAR_GAIN * self->warm)
        outcomes->least_gain = outcomes->gains++ > 0 ? fminf(outcomes->least_gain, excess) : excess;
    return excess;
}
