#include "compute/traffic/windows.h"

#include <math.h>

enum {
    FIRST_COMPARISONS = 4,
    PROBES_PER_COMPARISON = 8
};

/* Of a first window, what the program runs for. Any other share is the sign of another loop. */
static const double LEAST_SHARE = 0.25, MOST_SHARE = 1.25;

/* Windows that are more alike show nothing. */
static const double LEAST_LENGTH_RATIO = 1.8;

/* Seconds. The loss moves by steps that shrink to this, and so stays near the median of those seen.
 */
static const double LOSS_STEP = 1e-6, HIGHEST_GUESS = 25e-6;

static double loss = NAN;
static unsigned comparisons;

double window_running(struct window window)
{
    /* At a guess, a signal takes as long to leave as it has taken to come. */
    if (isnan(loss))
        loss = fmin(2 * fmax(window.seconds - window.planned, 0), HIGHEST_GUESS);
    return fmax(window.seconds - loss, LEAST_SHARE * window.seconds);
}

double window_plan_second(double seconds)
{
    const double long_enough = 2.5 * FIRST_WINDOW;
    static unsigned probes;
    bool is_compared = comparisons < FIRST_COMPARISONS || ++probes % PROBES_PER_COMPARISON == 0;

    return fmax(seconds, is_compared ? long_enough : FIRST_WINDOW);
}

bool windows_compare(struct window first, double first_bytes, struct window second,
                     double second_bytes)
{
    if (second.seconds < LEAST_LENGTH_RATIO * first.seconds || second_bytes == first_bytes)
        return false;

    double speed = (second_bytes - first_bytes) / (second.seconds - first.seconds);
    double running = first_bytes / speed;
    if (running < LEAST_SHARE * first.seconds || running > MOST_SHARE * first.seconds)
        return false;

    double error = window_running(first) - running;
    double step = fmax(LOSS_STEP, HIGHEST_GUESS / 2 / ++comparisons);
    loss = fmax(0, loss + copysign(fmin(fabs(error), step), error));
    return true;
}
