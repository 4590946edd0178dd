/* Which probes of memory traffic are believed. Rates are in GB/s. */
#include "unit.h"

#include "compute/traffic/tally.h"

/* The sum that counts, of a burst with two probes. */
static double believed(double first, double second, double *peak)
{
    struct probe_tally tally = {0};

    tally_add(&tally, 1e9 * first, true);
    tally_add(&tally, 1e9 * second, false);
    tally_doubt_highest(&tally, peak);
    return (tally.streamed + tally.perhaps_streamed) / 1e9;
}

static void a_lone_high_rate_counts_as_an_ordinary_one(void **state)
{
    double peak = 0;

    (void)state;
    assert_float_equal(believed(184, 1, &peak), 11, 1e-4);
    for (int burst = 0; burst < 10; burst++)
        assert_float_equal(believed(0, 2, &peak), 2, 1e-4);
    assert_float_equal(believed(0, 76, &peak), 10, 1e-4);
}

static void a_high_rate_that_repeats_counts_in_full(void **state)
{
    double peak = 0;

    (void)state;
    assert_float_equal(believed(35, 30, &peak), 65, 1e-4);
    assert_float_equal(believed(0, 40, &peak), 40, 1e-4);

    peak = 0;
    assert_float_equal(believed(35, 0, &peak), 10, 1e-4);
    assert_float_equal(believed(35, 0, &peak), 20, 1e-4);
    assert_float_equal(believed(35, 0, &peak), 35, 1e-4);
}

static void a_dense_sweep_counts_in_full_at_once(void **state)
{
    struct probe_tally tally = {.highest_dense = 80e9};

    (void)state;
    tally_add(&tally, 80e9, true);
    tally_doubt_highest(&tally, &(double){0});
    assert_close(tally.streamed, 80e9, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_high_rate_counts_as_an_ordinary_one),
        cmocka_unit_test(a_high_rate_that_repeats_counts_in_full),
        cmocka_unit_test(a_dense_sweep_counts_in_full_at_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
