#include "unit.h"

#include "compute/fitting/spread.h"
#include "compute/sampling/statistics.h"

enum {
    MOST_SAMPLES = 50
};

static double two_pass_error(const double *samples, int count)
{
    double mean = 0;
    double variance = 0;

    for (int i = 0; i < count; i++)
        mean += samples[i] / count;
    for (int i = 0; i < count; i++)
        variance += (samples[i] - mean) * (samples[i] - mean) / count;
    return sqrt(variance / count) / mean;
}

/* With the larger offset, a sum of squares would lose the whole variance. */
static void agrees_with_two_passes(void **state)
{
    struct dice dice = dice_seeded(1);

    (void)state;
    for (int trial = 0; trial < 100; trial++) {
        struct statistics statistics = {0};
        double samples[MOST_SAMPLES];

        for (int count = 1; count <= MOST_SAMPLES; count++) {
            samples[count - 1] = (trial % 2 ? 1e9 : 0) + roll_between(&dice, 0, 1);
            statistics_add(&statistics, samples[count - 1]);

            double error = two_pass_error(samples, count);
            assert_int_equal(statistics_suffice(&statistics, 0, error * 1.01), count >= 2);
            assert_false(statistics_suffice(&statistics, 0, error * 0.99));
        }
    }
}

static void limits_that_are_not_positive_never_stop_it(void **state)
{
    struct statistics statistics = {0};

    (void)state;
    assert_false(statistics_suffice(&statistics, 0, 1));
    statistics_add(&statistics, 2);
    assert_true(statistics_suffice(&statistics, 1, 0));
    assert_false(statistics_suffice(&statistics, 2, 1));
    statistics_add(&statistics, 2);
    assert_true(statistics_suffice(&statistics, 0, 1e-9));
    assert_false(statistics_suffice(&statistics, 0, 0));
    assert_false(statistics_suffice(&statistics, -1, -1));
}

/* One rank is audited alone, the next round begins, and a far quicker rank comes late. */
static void a_lone_odd_sample_spreads_nothing(void **state)
{
    struct spread spread = {0};

    (void)state;
    spread_add_sample(&spread, 1, 64, 1e-3);
    spread_add_sample(&spread, 2, 64, 1e-3);
    spread_add_sample(&spread, 1, 64, 1e-5);
    assert_true(spread_draw(&spread, 0, 3) == 1);
}

/* Of 16 ranks, each takes `step` more than the one before, and the last that much besides. */
static double highest_factor(double first, double step, double besides)
{
    struct spread spread = {0};
    double highest = 0;

    for (int rank = 0; rank < 16; rank++)
        spread_add_sample(&spread, 1, 16, first + rank * step + (rank == 15 ? besides : 0));
    for (int call = 0; call < 1000; call++)
        highest = fmax(highest, spread_draw(&spread, 0, call));
    return highest;
}

static void an_interrupt_among_steady_samples_is_no_spread(void **state)
{
    (void)state;
    assert_float_equal(highest_factor(150e-6, 0, 80e-6), 1, 1e-3);
    assert_float_equal(highest_factor(1e-3, 0, 1e-3), 2 / (17.0 / 16), 0.05);
    assert_float_equal(highest_factor(100e-6, 10e-6, 0), 250.0 / 175, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_two_passes),
        cmocka_unit_test(a_lone_odd_sample_spreads_nothing),
        cmocka_unit_test(an_interrupt_among_steady_samples_is_no_spread),
        cmocka_unit_test(limits_that_are_not_positive_never_stop_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
