/*
 * The model: a warm-up, then a cycle, a slope, and noise. The slope is there to be found absent. It
 * is never extrapolated, as few trends stay straight.
 *
 * A long step has more noise than a short one, and would hide what the others show. So the warm-up,
 * the cycle and the slope are found in the steps' logarithms, and only the means in their seconds.
 */
#include "steps/forecast.h"

#include "base/memory.h"
#include "compute/sampling/statistics.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* Fewer could miss what happens every 20 steps. A long run can afford to look further. */
    FEWEST_STEPS = 21,
    MOST_STEPS_REQUIRED = 101,
    SHARE_REQUIRED = 30,
    LONGEST_PERIOD = 500,
    /* What has not come again in a run this many times as long came only once. */
    ONE_OFF_FACTOR = 8,
    SPARE_STEPS = 8,
    COUNT_THAT_DOUBLES = 2048,
};

/* Differences below this share of a step are rounding. */
static const double RESOLUTION = 1e-4;
/* A longer warm-up must take this many steps' worth off the mean's variance. */
static const double WORTH_TRIMMING = 7;
/* The share of the mean step that is added to each, as a very short one's logarithm is erratic. */
static const double CUSHION = 0.25;
/* In logarithms: how far a cycle's peaks stand above its other steps, and may be from each other.
 */
static const double LEAST_PEAK = 0.35, WIDEST_PEAKS = 0.35;
static const double PARAMETERS_OF_PEAK = 3;
static const double UNUSUAL_DEVIATIONS = 2.5;
/* The share of the rest by which a trend would have to move it. */
static const double TREND_THAT_MATTERS = 0.01;
static const double MOST_CORRELATION = 0.9;
/* Of the sum of squares, in the two steps that are furthest out. */
static const double SHARE_OF_OUTLIERS = 0.75;
/* The standard error that measured steps may have at the usual count. It grows with the count. */
static const double ERROR_OF_NOISE = 0.05;
/* The job ends at the first count that looks good, which flatters it. Set on seeded series. */
static const double PRICE_OF_LOOKING = 1.2;

/* Its steps are in seconds, or in their logarithms. */
struct series {
    const double *dates;
    size_t count;
};

struct phase {
    double count, mean_index, mean, least, most;
};

/* Each step of a cycle has a phase to itself, unless all but one, the peak, are alike. */
struct cycle {
    size_t period;
    bool has_peak;
    size_t peak;
};

/* Least squares over the steps from `first` on. x is a step's index and y its time, by phase. */
struct fit {
    size_t first;
    struct cycle cycle;
    double xx, xy, yy;
    double score; /* lower is better */
};

static size_t phase_count(const struct cycle *cycle)
{
    return cycle->has_peak ? 2 : cycle->period;
}

static size_t phase_of(const struct fit *fit, size_t index)
{
    size_t place = index % fit->cycle.period;

    return fit->cycle.has_peak ? place == fit->cycle.peak : place;
}

static double step_at(const struct series *series, size_t index)
{
    return series->dates[index + 1] - series->dates[index];
}

static double steps_in(const struct series *series, const struct fit *fit)
{
    return (double)(series->count - fit->first);
}

/* Welford's update. Growing backwards gives the fit for every warm-up in one pass. */
static void take_earlier_step(const struct series *series, struct fit *fit, struct phase *phases)
{
    size_t index = --fit->first;
    struct phase *phase = &phases[phase_of(fit, index)];
    double step = step_at(series, index);
    double dx = (double)index - phase->mean_index;
    double dy = step - phase->mean;

    phase->least = phase->count++ > 0 ? fmin(phase->least, step) : step;
    phase->most = fmax(phase->most, step);
    phase->mean_index += dx / phase->count;
    phase->mean += dy / phase->count;
    fit->xx += dx * ((double)index - phase->mean_index);
    fit->xy += dx * (step - phase->mean);
    fit->yy += dy * (step - phase->mean);
}

static double unexplained_squares(const struct fit *fit)
{
    return fmax(0, fit->yy - fit->xy * fit->xy / fit->xx);
}

static double least_deviation(const struct series *series, const struct fit *fit)
{
    return RESOLUTION * (series->dates[series->count] - series->dates[fit->first]) /
           steps_in(series, fit);
}

/* The log of the mean's variance, as in White's MSER, with Schwarz's price for each phase. */
static double score_of(const struct series *series, const struct fit *fit)
{
    double steps = steps_in(series, fit);
    double variance = unexplained_squares(fit) / steps + pow(least_deviation(series, fit), 2);
    double parameters = fit->cycle.has_peak ? PARAMETERS_OF_PEAK : (double)(fit->cycle.period - 1);

    return log(variance / steps) + parameters * log(steps) / steps;
}

/* A cycle must come twice, and leave enough steps over to show the noise. */
static bool is_shown(const struct series *series, const struct fit *fit, const struct phase *phases)
{
    size_t steps = series->count - fit->first;
    size_t period = fit->cycle.period;

    if (!fit->cycle.has_peak)
        return steps >= (period == 1 ? 3 : MAX(2 * period, period + SPARE_STEPS));

    /* The very first step may be long for reasons of its own. */
    double peaks = phases[1].count - (fit->first == 0 && fit->cycle.peak == 0);
    return peaks >= 2 && steps >= 2 + SPARE_STEPS &&
           phases[1].least >= phases[0].mean + LEAST_PEAK &&
           phases[1].most <= phases[1].least + WIDEST_PEAKS;
}

/* `best` has a fit for each warm-up, up to half of the steps. */
static void try_cycle(const struct series *series, struct cycle cycle, struct fit *best)
{
    struct phase *phases = allocate_zeroed(phase_count(&cycle), sizeof *phases);
    struct fit fit = {.first = series->count, .cycle = cycle};

    while (fit.first > 0) {
        take_earlier_step(series, &fit, phases);
        if (fit.first > series->count / 2 || !is_shown(series, &fit, phases))
            continue;
        fit.score = score_of(series, &fit);
        if (cycle.period == 1 || fit.score < best[fit.first].score)
            best[fit.first] = fit;
    }
    free(phases);
}

/* For each warm-up, the fit with the best cycle. Free it. */
static struct fit *fit_each_warm_up(const struct series *series)
{
    struct fit *best = allocate_zeroed(series->count / 2 + 1, sizeof *best);
    size_t longest = series->count - 1; /* of the steps in the last period */
    double shortest = INFINITY;

    for (size_t period = 1; period <= MIN(series->count - 1, LONGEST_PERIOD); period++) {
        double step = step_at(series, series->count - period);

        shortest = fmin(shortest, step);
        if (step > step_at(series, longest))
            longest = series->count - period;
        if (period <= series->count / 2)
            try_cycle(series, (struct cycle){.period = period}, best);
        if (period > 2 && longest >= period && step_at(series, longest) >= shortest + LEAST_PEAK &&
            step_at(series, longest - period) >= step_at(series, longest) - WIDEST_PEAKS)
            try_cycle(series, (struct cycle){period, true, longest % period}, best);
    }
    return best;
}

static const struct fit *choose_warm_up(const struct series *series, const struct fit *fits,
                                        size_t longest)
{
    double least = fits[0].score;

    for (size_t i = 1; i <= longest; i++)
        least = fmin(least, fits[i].score);
    while (fits->score > least + WORTH_TRIMMING / (double)series->count)
        fits++;
    return fits;
}

/* Makes the fit anew on this series, with its warm-up and its cycle. Free the phases. */
static struct phase *refit(const struct series *series, struct fit *fit)
{
    struct phase *phases = allocate_zeroed(phase_count(&fit->cycle), sizeof *phases);
    size_t first = fit->first;

    *fit = (struct fit){.first = series->count, .cycle = fit->cycle};
    while (fit->first > first)
        take_earlier_step(series, fit, phases);
    return phases;
}

static struct phase *phases_of(const struct series *series, const struct fit *chosen)
{
    struct fit fit = *chosen;

    return refit(series, &fit);
}

static double flat_deviation(const struct series *series, const struct fit *fit)
{
    return sqrt(fit->yy / (steps_in(series, fit) - (double)phase_count(&fit->cycle)));
}

static double noise_of(const struct series *series, const struct fit *fit)
{
    return fmax(flat_deviation(series, fit), least_deviation(series, fit));
}

static size_t unusual_steps_before(const struct series *series, const struct fit *fit)
{
    struct phase *phases = phases_of(series, fit);
    double limit = UNUSUAL_DEVIATIONS * noise_of(series, fit);
    size_t count = 0;

    for (size_t i = 0; i < fit->first; i++)
        count += fabs(step_at(series, i) - phases[phase_of(fit, i)].mean) > limit;
    free(phases);
    return count;
}

/* The tail of a warm-up is lost in the noise of single steps, but shows in their sum. */
static bool has_tail(const struct series *series, const struct fit *fit, const struct fit *later)
{
    struct phase *phases = phases_of(series, later);
    double before = 0;
    double tail = 0;

    for (size_t i = 0; i < later->first; i++)
        *(i < fit->first ? &before : &tail) += step_at(series, i) - phases[phase_of(later, i)].mean;
    free(phases);
    return before * tail > 0 &&
           fabs(tail) > noise_of(series, later) * sqrt((double)(later->first - fit->first));
}

/* A long step among usual ones is no warm-up: it may well come again. */
static struct fit best_fit(const struct series *series)
{
    struct fit *fits = fit_each_warm_up(series);
    struct fit chosen = *choose_warm_up(series, fits, series->count / 2);

    for (;;) {
        size_t longest =
            MAX(2 * unusual_steps_before(series, &chosen) + 1, series->count / ONE_OFF_FACTOR);
        if (chosen.first <= longest)
            break;
        chosen = *choose_warm_up(series, fits, longest);
    }

    const struct fit *later = &fits[MIN(2 * chosen.first, series->count / 2)];
    if (later->cycle.period == chosen.cycle.period && has_tail(series, &chosen, later))
        chosen = *later;
    free(fits);
    return chosen;
}

/* How many steps say as much as one independent step would, if each follows the one before. */
static double redundancy(const struct series *series, const struct fit *fit,
                         const struct phase *phases)
{
    double squares = unexplained_squares(fit);
    double products = 0;
    double previous = 0;

    if (!(squares > 0))
        return 1;
    for (size_t i = fit->first; i < series->count; i++) {
        const struct phase *phase = &phases[phase_of(fit, i)];
        double residual =
            step_at(series, i) - phase->mean - fit->xy / fit->xx * ((double)i - phase->mean_index);
        products += residual * previous;
        previous = residual;
    }

    /* A short series understates it. */
    double seen = products / squares;
    double correlation = seen + (2 + 4 * seen) / steps_in(series, fit);
    correlation = fmin(fmax(correlation, 0), MOST_CORRELATION);
    return (1 + correlation) / (1 - correlation);
}

static bool has_outliers(const struct series *series, const struct fit *fit,
                         const struct phase *phases)
{
    double largest = 0;
    double second = 0;

    for (size_t i = fit->first; i < series->count; i++) {
        double square = pow(step_at(series, i) - phases[phase_of(fit, i)].mean, 2);

        second = fmax(second, fmin(largest, square));
        largest = fmax(largest, square);
    }
    return largest + second > SHARE_OF_OUTLIERS * fit->yy;
}

static double seconds_to_come(const struct series *series, const struct fit *fit,
                              const struct phase *phases, size_t total)
{
    size_t rest = total - series->count;
    double seconds = 0;

    for (size_t i = 0; i < fit->cycle.period; i++) {
        size_t turns = rest / fit->cycle.period + (i < rest % fit->cycle.period);
        seconds += (double)turns * phases[phase_of(fit, series->count + i)].mean;
    }
    return seconds;
}

/*
 * A shared machine's speed wanders over far longer times than the steps have taken, so their
 * correlation does not show it. On recorded runs, n steps say about as much as sqrt(n) apart would.
 */
static double margin_of_wander(const struct series *series, const struct fit *fit)
{
    double independent = sqrt(steps_in(series, fit));

    return statistics_students_t(independent) * flat_deviation(series, fit) / sqrt(independent);
}

static double freedom_of(const struct series *series, const struct fit *fit)
{
    return steps_in(series, fit) - (double)phase_count(&fit->cycle) - 1;
}

static double students_t_of(const struct series *series, const struct fit *fit, double redundant)
{
    return statistics_students_t(fmax(freedom_of(series, fit) / redundant, 2));
}

static struct forecast extrapolate(const struct series *series, struct fit fit,
                                   const struct forecast_rule *rule)
{
    struct forecast forecast = {.warm_up = fit.first, .period = fit.cycle.period};
    struct phase *phases = refit(series, &fit);
    double steps = steps_in(series, &fit);
    double redundant = redundancy(series, &fit, phases);
    double deviation = flat_deviation(series, &fit) * sqrt(redundant);
    double rest = (double)(rule->total - series->count);

    for (size_t i = 0; i < forecast.period; i++)
        forecast.mean += phases[phase_of(&fit, i)].mean / (double)forecast.period;
    forecast.error = deviation / sqrt(steps) / forecast.mean;
    forecast.has_outliers = has_outliers(series, &fit, phases);
    forecast.seconds = seconds_to_come(series, &fit, phases, rule->total);
    /* The doubt about the mean, and the noise of the steps to come. */
    forecast.margin = PRICE_OF_LOOKING * students_t_of(series, &fit, redundant) * deviation *
                      sqrt(rest * rest / steps + rest);
    if (rule->are_measured)
        forecast.margin = fmax(forecast.margin, rest * margin_of_wander(series, &fit));
    free(phases);
    return forecast;
}

static void find_trend(struct forecast *forecast, const struct series *logarithms,
                       const struct fit *fit)
{
    struct phase *phases = phases_of(logarithms, fit);
    double redundant = redundancy(logarithms, fit, phases);
    double variance = unexplained_squares(fit) / freedom_of(logarithms, fit) * redundant / fit->xx;

    forecast->trend = (1 + CUSHION) * fit->xy / fit->xx;
    forecast->trend_margin =
        (1 + CUSHION) * students_t_of(logarithms, fit, redundant) * sqrt(variance);
    free(phases);
}

/* The dates of a series whose steps are the logarithms of these. Free them. */
static double *logarithmic_dates(const struct series *series)
{
    double *dates = allocate_zeroed(series->count + 1, sizeof *dates);
    size_t half = series->count / 2;
    double cushion = CUSHION * (series->dates[series->count] - series->dates[half]) /
                     (double)(series->count - half);

    for (size_t i = 0; i < series->count; i++)
        dates[i + 1] = dates[i] + log1p(fmax(0, step_at(series, i)) / cushion);
    return dates;
}

static size_t steps_required(const struct forecast_rule *rule)
{
    size_t usual = MIN(MAX(rule->total / SHARE_REQUIRED, FEWEST_STEPS), MOST_STEPS_REQUIRED);

    return MAX(rule->enough ? MIN(rule->enough, usual) : usual, FEWEST_STEPS_TO_FORECAST);
}

static bool has_enough_steps(const struct forecast *forecast, size_t count,
                             const struct forecast_rule *rule)
{
    double usual = (double)MAX(rule->total / SHARE_REQUIRED, FEWEST_STEPS);

    if (rule->enough)
        return count >= rule->enough;
    /* Outliers may be the first turns of a cycle, and are worth waiting for. */
    return rule->bears_noise && (double)count >= usual && !forecast->has_outliers &&
           forecast->error <= ERROR_OF_NOISE * (double)count / usual;
}

static enum verdict judge(const struct forecast *forecast, size_t count,
                          const struct forecast_rule *rule)
{
    /* From the middle of the steps that were measured to the middle of the rest. */
    double reach = (double)(rule->total - forecast->warm_up) / 2;
    bool is_precise = rule->error > 0 && forecast->error <= rule->error;

    /* What looks like warm-up may be the start of a cycle. */
    if (count - forecast->warm_up < MIN(steps_required(rule), FEWEST_STEPS) - 1)
        return VERDICT_TOO_FEW;
    if (fabs(forecast->trend) > fmax(forecast->trend_margin, TREND_THAT_MATTERS / reach))
        return VERDICT_TREND;
    return is_precise || has_enough_steps(forecast, count, rule) ? VERDICT_SETTLED
                                                                 : VERDICT_TOO_NOISY;
}

struct forecast forecast_make(const double *dates, size_t count, const struct forecast_rule *rule)
{
    struct series series = {dates, count};

    /* While steps take no time, other ranks may not even have begun. */
    if (count < steps_required(rule) || !(dates[count] > dates[count / 2]))
        return (struct forecast){.verdict = VERDICT_TOO_FEW};

    double *other_dates = logarithmic_dates(&series);
    struct series logarithms = {other_dates, count};
    struct fit fit = best_fit(&logarithms);
    struct forecast forecast = extrapolate(&series, fit, rule);

    find_trend(&forecast, &logarithms, &fit);
    free(other_dates);
    forecast.verdict = judge(&forecast, count, rule);
    return forecast;
}

size_t forecast_next_count(size_t count)
{
    return count + MAX(1, MIN(count, COUNT_THAT_DOUBLES) * count / COUNT_THAT_DOUBLES);
}
