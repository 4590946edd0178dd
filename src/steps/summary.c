#include "steps/summary.h"

#include "base/message.h"
#include "process/process.h"
#include "settings/settings.h"
#include "steps/steps.h"

#include <math.h>

/* A share of the prediction. */
static const double WIDEST_MARGIN = 0.05;

static void print_forecast(const struct steps_outcome *steps)
{
    const struct forecast *forecast = &steps->forecast;
    size_t rest = steps->total - steps->run;

    say("  %-16s %12.6g s   %zu steps of %.6g s, with a standard error of %.2f%%", "not run",
        forecast->seconds, rest, forecast->mean, 100 * forecast->error);
    say("  %-16s %12.6g s   95%% confidence interval %.6g s to %.6g s", "in all",
        steps->predicted_seconds, steps->predicted_seconds - forecast->margin,
        steps->predicted_seconds + forecast->margin);
    if (forecast->warm_up > 0)
        say("  The mean leaves out %zu step%s of warm-up.", forecast->warm_up,
            forecast->warm_up == 1 ? "" : "s");
    if (forecast->period > 1)
        say("  The steps repeat in a cycle of %zu.", forecast->period);
    say("  The interval assumes that the rest goes on alike. It leaves out what first happens "
        "after");
    say("  step %zu, %sa drift below %.2g%% a step.", steps->run,
        settings.simulate_computation ? "sudden changes in this machine's own speed, and " : "and ",
        fmax(100 * (fabs(forecast->trend) + forecast->trend_margin), 1e-4));
}

static void print_cut(const struct steps_outcome *steps)
{
    say("orrery: the job was cut short after %zu of its %zu steps, each begun by %s", steps->run,
        steps->total, steps->marker);
    say("  %-16s %12.6g s", "set-up", steps->set_up_seconds);
    say("  %-16s %12.6g s   %zu steps", "run", steps->run_seconds, steps->run);
    if (steps->run < steps->total)
        print_forecast(steps);
    say("  What follows the last step is not counted, and the program's output is incomplete.");

    if (steps->run == steps->total)
        warn("the program began more than the %zu steps that -steps gives it", steps->total);
    if (steps->forecast.margin > WIDEST_MARGIN * steps->predicted_seconds)
        warn("%zu steps give the prediction only to within %.0f%%: to run more, set "
             "--cfg=orrery/steps-error or orrery/steps-count%s",
             steps->run, 100 * steps->forecast.margin / steps->predicted_seconds,
             settings.simulate_computation ? ". A quieter machine may help more" : "");
    if (steps->rank_count < process_count())
        warn("%zu of the %zu ranks never reached %s: what they had left to do is not counted",
             process_count() - steps->rank_count, process_count(), steps->marker);
    if (settings.plugins)
        warn("a job that is cut short reports no energy");
}

static void print_whole(const struct steps_outcome *steps)
{
    const struct forecast *forecast = &steps->forecast;
    const char *start = "orrery: the job ran to its end, and nothing is extrapolated";

    if (forecast->verdict == VERDICT_TREND)
        say("%s: the time of a step has a trend, and never settled", start);
    else if (forecast->verdict == VERDICT_TOO_NOISY)
        say("%s: the mean step never settled as asked, with a standard error of %.2f%%", start,
            100 * forecast->error);
    else
        say("%s: it has too few steps that take time", start);

    if (steps->most_begun == 0)
        warn("no rank reached %s, so -steps had no effect", steps->marker);
    else if (steps->begun < steps->most_begun)
        warn("the ranks took from %zu to %zu steps, but -steps needs all to take the same",
             steps->begun, steps->most_begun);
    else if (steps->begun != steps->total)
        warn("the program ended after %zu steps: the prediction is of those, and not of the %zu "
             "that -steps gives it",
             steps->begun, steps->total);
}

void steps_print_summary(void)
{
    if (steps_outcome.is_cut_short)
        print_cut(&steps_outcome);
    else if (steps_outcome.marker)
        print_whole(&steps_outcome);
}
