/* Ranks that wait for the slowest after each call: what they are charged, against what it costs. */
#include "../unit/unit.h"

#include "compute/fitting/fit.h"
#include "settings/settings.h"

#include <stdio.h>

enum {
    CALLS = 300
};

static double even_jitter(struct dice *dice)
{
    return roll_between(dice, 0.95, 1.05);
}

static double hiccups(struct dice *dice)
{
    return roll_below(dice, 100) == 0 ? 1.3 : roll_between(dice, 0.99, 1.01);
}

static double charge(struct fit *fit, int rank, double seconds)
{
    const struct arguments none = {0};
    struct call_cost cost;

    if (fit_treat(fit, rank, &none, &cost) != TREAT_MEASURE)
        return cost.time.flops;
    return seconds + fit_learn(fit, rank, &none, (struct call_cost){.time.flops = seconds});
}

static double error_of_run(struct fit *fit, double (*draw)(struct dice *), int ranks, unsigned seed)
{
    struct dice dice = dice_seeded(seed * 7919);
    double real = 0;
    double charged = 0;

    for (int call = 0; call < CALLS; call++) {
        int first = roll_below(&dice, ranks);
        double longest_real = 0;
        double longest_charged = 0;

        for (int i = 0; i < ranks; i++) {
            double seconds = 1e-3 * draw(&dice);

            longest_real = fmax(longest_real, seconds);
            longest_charged = fmax(longest_charged, charge(fit, (first + i) % ranks, seconds));
        }
        real += longest_real;
        charged += longest_charged;
    }
    return charged / real - 1;
}

static double mean_error(double (*draw)(struct dice *), int ranks, unsigned seeds)
{
    double sum = 0;

    for (unsigned seed = 1; seed <= seeds; seed++) {
        struct fit fit = {0};

        sum += error_of_run(&fit, draw, ranks, seed);
        cells_clear(&fit.cells);
        free(fit.callers);
        free(fit.observations);
        free(fit.measurements);
    }
    printf("%d ranks: %+.4f\n", ranks, sum / seeds);
    return sum / seeds;
}

static void test_few_ranks_show_their_whole_spread(void **state)
{
    (void)state;
    assert_true(fabs(mean_error(even_jitter, 4, 40)) < 0.009);
}

static void test_many_ranks_meet_a_rare_delay(void **state)
{
    (void)state;
    assert_true(fabs(mean_error(hiccups, 256, 10)) < 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_few_ranks_show_their_whole_spread),
        cmocka_unit_test(test_many_ranks_meet_a_rare_delay),
    };

    settings.skips_samples = settings.checks_samples = true;
    settings.sample_count = 100;
    settings.sample_error = 0.05;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
