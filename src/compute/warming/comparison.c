#include "compute/warming/comparison.h"

#include <math.h>

/* No likely loop has dear and cheap bursts in this order, which could pass for a gain. */
static const bool is_warmed[COMPARED_BURSTS] = {false, false, true, true, false, true};

/* Ratios. A shared cache favours lines that were fetched, so the last cold burst is less so. */
static const double LEAST_GAIN = 1.2, LEAST_LAST_GAIN = 1.1;

/* Cold bursts that differ by more are doing other work. */
static const double MOST_SPREAD = 2.5;

static bool is_like_reference(const struct comparison *self, int index)
{
    double seconds = self->seconds[index];

    return fmax(seconds, self->reference) < LEAST_LAST_GAIN * fmin(seconds, self->reference);
}

static bool is_plainly_no_gain(const struct comparison *self)
{
    return self->count == 2 && is_like_reference(self, 0) && is_like_reference(self, 1);
}

bool comparison_is_complete(const struct comparison *self)
{
    return self->count == COMPARED_BURSTS || is_plainly_no_gain(self);
}

bool comparison_wants_warmth(const struct comparison *self)
{
    return !comparison_is_complete(self) && is_warmed[self->count];
}

/* Noise only adds time, and so does a fetch that has not taken. */
struct verdict comparison_judge(const struct comparison *self)
{
    const double *seconds = self->seconds;
    double cold = fmin(seconds[0], seconds[1]);
    double warm = fmin(fmin(seconds[2], seconds[3]), seconds[5]);
    double worst_warm = fmax(fmax(seconds[2], seconds[3]), seconds[5]);

    if (is_plainly_no_gain(self))
        return (struct verdict){cold, cold};
    if (fmax(fmax(seconds[0], seconds[1]), seconds[4]) > MOST_SPREAD * cold)
        return (struct verdict){0};
    if (cold < LEAST_GAIN * warm)
        return (struct verdict){cold, cold};
    if (cold >= LEAST_GAIN * worst_warm && seconds[4] >= LEAST_LAST_GAIN * seconds[5])
        return (struct verdict){cold, warm};
    return (struct verdict){0};
}
