#include "compute/pace/interrupts.h"

#include "compute/pace/beats.h"

#include <math.h>

/*
 * Seconds that an interrupt may take. A rank is excused a few of them at once, and this share of
 * its time in all.
 */
static const double SHORTEST_INTERRUPT = 8e-6, LONGEST_INTERRUPT = 100e-6, MOST_EXCUSED = 200e-6;
static const double SHARE_EXCUSED = 0.03;

/* Seconds of computation. Until then the timers' beats may be unknown, and are excused on trust. */
static const double TIME_TO_LEARN_BEATS = 0.15;

/* Seconds, of the kernel's own. */
static const double LONGEST_TICK = 50e-6;

/* A burst that takes these multiples of its last two may have met a timer, or any interrupt. */
static const double LEAST_OVERRUN = 1.06, LEAST_STRAY_OVERRUN = 1.2;

static double seconds_counted;

/* One with no past may be far too short for a routine, but for the interrupt. */
double interrupts_remove_beat(const struct process *self, double expected, double seconds)
{
    if (seconds <= LEAST_OVERRUN * expected)
        return seconds;

    double slowness = self->pace.seconds / seconds;
    struct overrun overrun = {.start = self->pace.ended_at - self->pace.seconds,
                              .expected = slowness * expected,
                              .excess = slowness * (seconds - expected)};
    return fmax(expected, seconds - beats_explain(overrun) / slowness);
}

static bool is_like_interrupt(double expected, double seconds, double real_excess)
{
    bool is_early = seconds_counted < TIME_TO_LEARN_BEATS;

    if (real_excess <= SHORTEST_INTERRUPT)
        return false;
    if (is_early && real_excess < LONGEST_TICK)
        return seconds > LEAST_OVERRUN * expected;
    return seconds > LEAST_STRAY_OVERRUN * expected &&
           (is_early ? interrupt_may_explain(real_excess) : real_excess < LONGEST_INTERRUPT);
}

/*
 * Among hundreds of ranks, one is interrupted in every step, and all would wait for it. Work that
 * truly grows is soon past what can be excused.
 */
double interrupts_remove_stray(struct process *self, double expected, double seconds)
{
    double excess = seconds - expected;
    double excused = fmax(0, self->pace.excused - SHARE_EXCUSED * seconds);
    bool is_interrupt =
        is_like_interrupt(expected, seconds, excess * fmaxf(1, self->pace.coldness)) &&
        interrupt_may_explain(excused + excess);

    self->pace.excused = (float)(is_interrupt ? excused + excess : excused);
    return is_interrupt ? expected : seconds;
}

void interrupts_count_burst(double seconds)
{
    seconds_counted += seconds;
}

bool interrupt_may_explain(double excess)
{
    return excess < MOST_EXCUSED;
}
