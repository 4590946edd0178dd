/*
 * Levenberg and Marquardt's method, on the logarithms of the figures and of the times. A slope
 * costs a simulation, so each set serves for several steps, with Broyden's correction after each.
 * GSL's own solver would simulate every row for every slope.
 */
#include "commands/orrery/fit/search.h"

#include "base/memory.h"
#include "commands/orrery/fit/trial.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROUNDS = 4,
    STEPS_PER_ROUND = 5
};

/* Past this error the loss is linear, so that a row which the model cannot explain pulls little. */
static const double SOFTNESS = 0.05;
/* A library's collectives may not be those that we simulate, and plain messages leave no doubt. */
static const double WEIGHT_OF_PLAIN_MESSAGES = 3;
/* Holds a figure near its guess where the rows say little. */
static const double PULL_OF_GUESS = 0.3;
/* Long enough to reach a bottleneck that is nearly full, and to step over the jumps of a time. */
static const double PROBE = 0.15;
static const double LONGEST_STEP = 1;
static const double FIRST_DAMPING = 1;
static const double LEAST_GAIN = 0.02;
/* Slopes under which a row is not simulated again for a figure, and a figure is not fitted. */
static const double LEAST_SLOPE = 0.01;
static const double LEAST_TELLING_SLOPE = 0.05;

struct search {
    const struct rows *rows;
    struct blueprint guess;
    struct trial best;
    bool takes_all; /* the rows that were left out too */
    double (*slopes)[FIGURES];
    double damping;
};

static bool counts(const struct search *search, size_t row)
{
    const struct row *item = &search->rows->items[row];

    return search->takes_all ? !item->is_costly : !item->is_left_out;
}

static double weight_of(const struct search *search, size_t row)
{
    if (!counts(search, row))
        return 0;
    return search->rows->items[row].benchmark < BENCHMARK_BARRIER ? WEIGHT_OF_PLAIN_MESSAGES : 1;
}

static double drift_of(const struct search *search, const struct trial *trial, int figure)
{
    return log(trial->blueprint.figures[figure] / search->guess.figures[figure]);
}

static double loss_of(const struct search *search, const struct trial *trial)
{
    double loss = 0;

    for (size_t row = 0; row < search->rows->count; row++)
        loss += weight_of(search, row) * (hypot(trial->errors[row], SOFTNESS) - SOFTNESS);
    for (int figure = 0; figure < FIGURES; figure++)
        loss += PULL_OF_GUESS / 2 * pow(drift_of(search, trial, figure), 2);
    return loss;
}

static void simulate(const struct search *search, struct trial *trial)
{
    for (size_t row = 0; row < search->rows->count; row++)
        trial->is_wanted[row] = counts(search, row);
    trials_run(trial, 1, search->rows);
}

/* Towards a slower machine. */
static double probe_of(int figure)
{
    return figure_kinds[figure].more_is_faster ? -PROBE : PROBE;
}

static struct trial plan_probe(const struct search *search, int figure, bool is_thorough)
{
    struct trial probe = trial_create(&search->best.blueprint, search->rows);

    probe.blueprint.figures[figure] *= exp(probe_of(figure));
    for (size_t row = 0; row < search->rows->count; row++) {
        const struct row *item = &search->rows->items[row];

        probe.is_wanted[row] =
            counts(search, row) && figure_bears_on(&probe.blueprint, figure, item) &&
            (is_thorough || item->is_left_out || fabs(search->slopes[row][figure]) > LEAST_SLOPE);
    }
    return probe;
}

static void measure_slopes(struct search *search, bool is_thorough)
{
    struct trial probes[FIGURES];

    for (int figure = 0; figure < FIGURES; figure++)
        probes[figure] = plan_probe(search, figure, is_thorough);
    trials_run(probes, FIGURES, search->rows);
    for (int figure = 0; figure < FIGURES; figure++) {
        for (size_t row = 0; row < search->rows->count; row++) {
            double change = probes[figure].errors[row] - search->best.errors[row];
            double slope = probes[figure].is_wanted[row] ? change / probe_of(figure) : 0;

            search->slopes[row][figure] = slope;
            search->best.blueprint.is_fitted[figure] |= fabs(slope) >= LEAST_TELLING_SLOPE;
        }
        trial_destroy(&probes[figure]);
    }
}

/* The normal equations, with the weights that make squares stand for the loss. */
static void solve_step(const struct search *search, double step[FIGURES])
{
    const bool *is_free = search->best.blueprint.is_fitted;
    double normal[FIGURES][FIGURES] = {{0}};

    for (int i = 0; i < FIGURES; i++) {
        normal[i][i] = PULL_OF_GUESS + search->damping;
        step[i] = -PULL_OF_GUESS * drift_of(search, &search->best, i);
    }
    for (size_t row = 0; row < search->rows->count; row++) {
        const double *slopes = search->slopes[row];
        double error = search->best.errors[row];
        double weight = weight_of(search, row) / hypot(error, SOFTNESS);

        for (int i = 0; i < FIGURES; i++) {
            step[i] -= is_free[i] * weight * slopes[i] * error;
            for (int j = 0; j < FIGURES; j++)
                normal[i][j] += is_free[i] * is_free[j] * weight * slopes[i] * slopes[j];
        }
    }

    gsl_matrix_view matrix = gsl_matrix_view_array(&normal[0][0], FIGURES, FIGURES);
    gsl_vector_view vector = gsl_vector_view_array(step, FIGURES);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector);
    for (int i = 0; i < FIGURES; i++)
        step[i] = fmax(-LONGEST_STEP, fmin(LONGEST_STEP, step[i]));
}

/* Puts a row's surprise down to the figures that are known to bear on it, the more the steeper. */
static void correct_slopes(double slopes[FIGURES], const double step[FIGURES], double change)
{
    double surprise = change;
    double reach = pow(LEAST_SLOPE, 2);

    for (int i = 0; i < FIGURES; i++) {
        surprise -= slopes[i] * step[i];
        reach += fabs(slopes[i]) * step[i] * step[i];
    }
    for (int i = 0; i < FIGURES; i++)
        slopes[i] += surprise * fabs(slopes[i]) * step[i] / reach;
}

/* Shortens the step where it would make the first of a pair greater than the second. */
static void keep_order(const struct blueprint *blueprint, double step[FIGURES])
{
    static const enum figure pairs[][2] = {{NEAR_LATENCY, FAR_LATENCY},
                                           {FAR_BANDWIDTH, NEAR_BANDWIDTH},
                                           {SOCKET_EAGER_BANDWIDTH, SOCKET_BANDWIDTH}};

    for (size_t i = 0; i < LENGTH_OF(pairs); i++) {
        enum figure low = pairs[i][0];
        enum figure high = pairs[i][1];
        double excess =
            log(blueprint->figures[low] / blueprint->figures[high]) + step[low] - step[high];

        if (excess > 0 && blueprint->is_fitted[low] && blueprint->is_fitted[high]) {
            step[low] -= excess / 2;
            step[high] += excess / 2;
        }
    }
}

/* Keeps the better of it and the best so far, and says whether that is it. */
static bool consider(struct search *search, struct trial next)
{
    bool is_better = loss_of(search, &next) < loss_of(search, &search->best);

    trial_destroy(is_better ? &search->best : &next);
    if (is_better)
        search->best = next;
    return is_better;
}

/* Between the sizes that were timed, a cache's size has no slope to follow. */
static bool scale_cache(struct search *search, double factor)
{
    struct trial next = trial_create(&search->best.blueprint, search->rows);

    next.blueprint.figures[CACHE_PER_CORE] *= factor;
    next.blueprint.is_fitted[CACHE_PER_CORE] = true;
    simulate(search, &next);
    return consider(search, next);
}

static void take_step(struct search *search)
{
    struct trial next = trial_create(&search->best.blueprint, search->rows);
    double step[FIGURES];

    solve_step(search, step);
    keep_order(&next.blueprint, step);
    for (int i = 0; i < FIGURES; i++)
        next.blueprint.figures[i] *= exp(step[i]);
    simulate(search, &next);
    for (size_t row = 0; row < search->rows->count; row++)
        if (counts(search, row))
            correct_slopes(search->slopes[row], step, next.errors[row] - search->best.errors[row]);
    search->damping *= consider(search, next) ? 0.4 : 6;
}

/* Whether it gained enough to be worth another. */
static bool run_round(struct search *search, bool is_thorough)
{
    double before = loss_of(search, &search->best);

    if (!scale_cache(search, 0.5))
        scale_cache(search, 2);
    measure_slopes(search, is_thorough);
    search->damping = FIRST_DAMPING;
    for (int i = 0; i < STEPS_PER_ROUND; i++)
        take_step(search);
    return loss_of(search, &search->best) < (1 - LEAST_GAIN) * before;
}

/* Adds their errors to the best trial's. False if there is none that the fit could take in. */
static bool simulate_left_out(struct search *search)
{
    bool can_take_more = false;

    for (size_t row = 0; row < search->rows->count; row++) {
        const struct row *item = &search->rows->items[row];

        search->best.is_wanted[row] = item->is_left_out;
        can_take_more |= item->is_left_out && !item->is_costly;
    }
    trials_run(&search->best, 1, search->rows);
    return can_take_more;
}

struct fit_errors search_figures(struct blueprint *blueprint, const struct rows *rows)
{
    struct search search = {.rows = rows,
                            .guess = *blueprint,
                            .best = trial_create(blueprint, rows),
                            .slopes = allocate_zeroed(rows->count, sizeof *search.slopes)};
    struct fit_errors errors;

    simulate(&search, &search.best);
    /* Bottlenecks move, so every other round looks again at the slopes that were flat. */
    for (int round = 0; round < MOST_ROUNDS; round++)
        if (!run_round(&search, round % 2 == 0))
            break;
    search.takes_all = simulate_left_out(&search);
    errors.unseen = duplicate(search.best.errors, rows->count, sizeof(double));
    if (search.takes_all)
        run_round(&search, false);
    errors.final = duplicate(search.best.errors, rows->count, sizeof(double));

    *blueprint = search.best.blueprint;
    trial_destroy(&search.best);
    free(search.slopes);
    return errors;
}
