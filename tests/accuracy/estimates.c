/* The statistics of orrery measure and orrery compare keep their promises. */
#include "../unit/unit.h"

#include "commands/orrery/common/estimate.h"

#include <gsl/gsl_randist.h>

enum {
    TRIALS = 4000,
    MOST_RUNS = 30
};

/* Of 5%, over so many trials, this is three standard errors. */
static const double SLACK = 0.0105;

struct source {
    double mean, deviation;
    size_t runs;
    bool is_skewed;
};

static struct estimate draw(gsl_rng *dice, struct source source)
{
    double values[MOST_RUNS];

    for (size_t i = 0; i < source.runs; i++) {
        double unit =
            source.is_skewed ? (gsl_ran_gamma(dice, 4, 1) - 4) / 2 : gsl_ran_ugaussian(dice);
        values[i] = source.mean + source.deviation * unit;
    }
    return estimate_mean(values, source.runs);
}

struct shares {
    double called_different, ratios_missed, means_missed;
};

static struct shares try_often(struct source first, struct source second)
{
    gsl_rng *dice = gsl_rng_alloc(gsl_rng_mt19937);
    double ratio = first.mean / second.mean;
    struct shares shares = {0};

    gsl_rng_set(dice, 1);
    for (int trial = 0; trial < TRIALS; trial++) {
        struct estimate a = draw(dice, first);
        struct estimate b = draw(dice, second);
        struct comparison result = estimate_compare(&a, &b);
        assert_int_equal(result.is_significant, result.ratio_low > 1 || result.ratio_high < 1);
        shares.called_different += (double)result.is_significant / TRIALS;
        shares.ratios_missed +=
            (double)(ratio < result.ratio_low || ratio > result.ratio_high) / TRIALS;
        shares.means_missed += (double)(fabs(a.mean - first.mean) > a.margin) / TRIALS;
    }
    gsl_rng_free(dice);
    return shares;
}

static void assert_one_in_twenty(double share)
{
    print_message("%.2f%%\n", 100 * share);
    assert_close(share, 0.05, SLACK / 0.05);
}

static void identical_distributions_differ_one_time_in_twenty(void **state)
{
    struct source normal = {10, 1, 15, false};
    struct source skewed = {10, 1, 15, true};

    (void)state;
    assert_one_in_twenty(try_often(normal, normal).called_different);
    assert_one_in_twenty(try_often(skewed, skewed).called_different);
}

/* Student's test, with its pooled variance, would fail this. */
static void unequal_variances_do_not_mislead(void **state)
{
    struct source few_and_wide = {10, 1, 6, false};
    struct source many_and_narrow = {10, 0.2, 30, false};

    (void)state;
    assert_one_in_twenty(try_often(few_and_wide, many_and_narrow).called_different);
}

static void intervals_hold_the_truth(void **state)
{
    struct shares shares =
        try_often((struct source){12, 1, 15, false}, (struct source){10, 1, 15, false});

    (void)state;
    assert_one_in_twenty(shares.ratios_missed);
    assert_one_in_twenty(shares.means_missed);
    assert_true(shares.called_different > 0.99);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_distributions_differ_one_time_in_twenty),
        cmocka_unit_test(unequal_variances_do_not_mislead),
        cmocka_unit_test(intervals_hold_the_truth),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
