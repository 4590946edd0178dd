#include "compute/pace/instruments.h"

struct instruments instruments_at_home;

void instruments_start(void)
{
    gauges_start();
    backing_start();
}

struct stint instruments_end_stint(struct instruments *self, double seconds)
{
    struct stint stint = gauge_stint(&self->gauge, seconds);

    backing_prepare(&self->backing, seconds);
    return stint;
}
