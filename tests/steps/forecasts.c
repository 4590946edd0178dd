/* The forecast, on seeded series whose whole sum is known. */
#include "../unit/unit.h"

#include "steps/forecast.h"

#include <stdio.h>

enum {
    STEPS = 1000,
    SEEDS = 200
};

struct shape {
    double noise, correlation;
    double jitter;         /* more noise, with no correlation */
    double warm_up, decay; /* the first step's excess, and the share of it that each next keeps */
    int period, phase;
    double spike;
    double spike_chance; /* in the place of a period */
    double slope;
    int shift_at; /* from which steps take half as long again */
};

struct trial {
    struct forecast forecast;
    size_t run; /* STEPS if it never settled */
    double predicted, whole;
};

static const struct forecast_rule usual = {STEPS, .error = 0.01};

static double roll_normal(struct dice *dice)
{
    return sqrt(-2 * log(1 - roll_between(dice, 0, 1))) * cos(roll_between(dice, 0, 2 * M_PI));
}

static void make_dates(const struct shape *shape, unsigned seed, double *dates)
{
    struct dice dice = dice_seeded(seed * 7919);
    double noise = roll_normal(&dice);

    dates[0] = 5;
    for (int i = 0; i < STEPS; i++) {
        bool has_spike = shape->period ? i % shape->period == shape->phase
                                       : roll_between(&dice, 0, 1) < shape->spike_chance;
        double seconds = 1 + shape->slope * i + shape->warm_up * pow(shape->decay, i) +
                         (has_spike ? shape->spike : 0) +
                         (shape->shift_at && i >= shape->shift_at ? 0.5 : 0);

        noise =
            shape->correlation * noise + sqrt(1 - pow(shape->correlation, 2)) * roll_normal(&dice);
        if (shape->jitter > 0)
            seconds *= 1 + shape->jitter * roll_normal(&dice);
        dates[i + 1] = dates[i] + seconds * (1 + shape->noise * noise);
    }
}

static struct trial try(struct shape shape, unsigned seed, const struct forecast_rule *rule)
{
    double dates[STEPS + 1];

    make_dates(&shape, seed, dates);
    for (size_t run = 0; run < STEPS; run = forecast_next_count(run)) {
        struct forecast forecast = forecast_make(dates, run, rule);
        if (forecast.verdict == VERDICT_SETTLED)
            return (struct trial){forecast, run, dates[run] + forecast.seconds, dates[STEPS]};
    }
    return (struct trial){.run = STEPS, .predicted = dates[STEPS], .whole = dates[STEPS]};
}

struct record {
    double covered, bias, worst, mean_run;
};

static struct record try_many(struct shape shape, unsigned seeds)
{
    struct record record = {0};

    for (unsigned seed = 1; seed <= seeds; seed++) {
        struct trial trial = try(shape, seed, &usual);
        double error = trial.predicted / trial.whole - 1;

        record.covered +=
            (double)(fabs(trial.predicted - trial.whole) <= trial.forecast.margin) / seeds;
        record.bias += error / seeds;
        record.worst = fmax(record.worst, fabs(error));
        record.mean_run += (double)trial.run / seeds;
    }
    printf("covered %.3f, bias %+.4f, worst %.4f, after %.1f steps\n", record.covered, record.bias,
           record.worst, record.mean_run);
    return record;
}

static void test_equal_steps_are_exact(void **state)
{
    struct trial trial = try((struct shape){0}, 1, &usual);

    (void)state;
    assert_int_equal(trial.run, STEPS / 30);
    assert_int_equal(trial.forecast.warm_up, 0);
    assert_int_equal(trial.forecast.period, 1);
    assert_close(trial.predicted, 5 + STEPS, 1e-12);
}

static void test_every_cycle_is_exact(void **state)
{
    (void)state;
    for (int period = 2; period <= 28; period++)
        for (int phase = 0; phase < period; phase++) {
            struct trial trial =
                try((struct shape){.period = period, .phase = phase, .spike = 3}, 1, &usual);

            assert_int_equal(trial.forecast.period, period);
            assert_in_range(trial.run, 1, 2 * period + 33);
            assert_close(trial.predicted, trial.whole, 1e-9);
        }
}

static void test_the_interval_covers(void **state)
{
    static const struct shape shapes[] = {
        {.noise = 0.02},
        {.noise = 0.08},
        {.noise = 0.03, .correlation = 0.5},
        {.noise = 0.03, .warm_up = 2, .decay = 0.5},
        {.noise = 0.03, .period = 20, .phase = 19, .spike = 4},
        {.noise = 0.03, .period = 20, .spike = 2, .warm_up = 1, .decay = 0.3},
    };

    (void)state;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        struct record record = try_many(shapes[i], SEEDS);

        assert_true(record.covered >= 0.9);
        assert_true(fabs(record.bias) < 0.005);
        assert_true(record.worst < 0.04);
        assert_true(record.mean_run < 100);
    }
}

static void test_a_long_warm_up_is_passed_over(void **state)
{
    struct record noisy = try_many((struct shape){.noise = 0.02, .warm_up = 1, .decay = 0.95}, 20);
    struct trial shifted = try((struct shape){.shift_at = 25}, 1, &usual);

    (void)state;
    assert_true(noisy.worst < 0.03);
    assert_true(noisy.mean_run < 300);
    assert_int_equal(shifted.forecast.warm_up, 25);
    assert_close(shifted.predicted, shifted.whole, 1e-9);
}

static void test_a_trend_is_never_extrapolated(void **state)
{
    (void)state;
    assert_int_equal(try((struct shape){.slope = 1e-4}, 1, &usual).run, STEPS);
    assert_int_equal(try((struct shape){.slope = -5e-4, .period = 10, .spike = 1}, 1, &usual).run,
                     STEPS);
    assert_true(try_many((struct shape){.noise = 0.02, .slope = 0.003}, 20).worst == 0);
}

static void test_random_spikes_are_no_warm_up(void **state)
{
    struct record record =
        try_many((struct shape){.noise = 0.01, .spike = 0.5, .spike_chance = 0.15}, 50);

    (void)state;
    assert_true(fabs(record.bias) < 0.01);
}

static void test_a_count_ends_noise_but_no_trend(void **state)
{
    const struct forecast_rule counted = {STEPS, .error = 0.01, .enough = 12};
    const struct forecast_rule only_counted = {STEPS, .enough = 150};

    (void)state;
    assert_in_range(try((struct shape){.noise = 0.2}, 1, &counted).run, 12, 15);
    assert_int_equal(try((struct shape){.slope = 0.01}, 1, &counted).run, STEPS);
    assert_in_range(try((struct shape){0}, 1, &only_counted).run, 150, 165);
}

static void test_a_noisy_machine_ends_early_but_waits_for_a_cycle(void **state)
{
    const struct forecast_rule measured = {STEPS, .error = 0.01, .are_measured = true,
                                           .bears_noise = true};
    unsigned covered = 0;
    size_t run = 0;

    (void)state;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct trial noisy = try((struct shape){.noise = 0.15}, seed, &measured);
        struct trial cyclic = try(
            (struct shape){.noise = 0.05, .period = 25, .phase = 24, .spike = 2}, seed, &measured);

        covered += fabs(noisy.predicted - noisy.whole) <= noisy.forecast.margin;
        run += noisy.run;
        assert_int_equal(cyclic.forecast.period, 25);
    }
    assert_true(covered >= 0.9 * SEEDS);
    assert_true(run / SEEDS < STEPS / 25);
}

/* As when a lattice melts, and its lists of neighbours are built again every 20 steps. */
static void test_a_cycle_hides_no_warm_up(void **state)
{
    const struct shape melt = {
        .noise = 0.04, .warm_up = -0.25, .decay = 0.88, .period = 20, .phase = 19, .spike = 3};
    struct record record = try_many(melt, 50);

    (void)state;
    assert_true(fabs(record.bias) < 0.015);
    assert_true(record.mean_run < 70);
}

/* Noise that stays for some 30 steps at a time, under twice as much that does not stay. */
static void test_the_interval_covers_a_machine_that_wanders(void **state)
{
    const struct forecast_rule measured = {STEPS, .error = 0.01, .are_measured = true,
                                           .bears_noise = true};
    const struct shape shape = {.noise = 0.05, .correlation = 0.97, .jitter = 0.1};
    unsigned covered = 0;

    (void)state;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct trial trial = try(shape, seed, &measured);

        covered += fabs(trial.predicted - trial.whole) <= trial.forecast.margin;
    }
    printf("covered %u of %d\n", covered, SEEDS);
    assert_true(covered >= 0.85 * SEEDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_equal_steps_are_exact),
        cmocka_unit_test(test_every_cycle_is_exact),
        cmocka_unit_test(test_the_interval_covers),
        cmocka_unit_test(test_a_long_warm_up_is_passed_over),
        cmocka_unit_test(test_a_trend_is_never_extrapolated),
        cmocka_unit_test(test_random_spikes_are_no_warm_up),
        cmocka_unit_test(test_a_count_ends_noise_but_no_trend),
        cmocka_unit_test(test_a_noisy_machine_ends_early_but_waits_for_a_cycle),
        cmocka_unit_test(test_a_cycle_hides_no_warm_up),
        cmocka_unit_test(test_the_interval_covers_a_machine_that_wanders),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
