/* What a trial with warmed caches concludes, and what bursts are charged then. In microseconds. */
#include "unit.h"

#include "compute/pace/coldness.h"
#include "compute/warming/comparison.h"

/* The bursts do the work of that cycle, and take so many times as long without their data. */
static struct verdict verdict_on(const double *cycle, int length, int first, double coldness)
{
    struct comparison comparison = {0};

    for (int i = first; !comparison_is_complete(&comparison); i++) {
        double factor = comparison_wants_warmth(&comparison) ? 1 : coldness;

        comparison.seconds[comparison.count++] = factor * cycle[i % length];
    }
    return comparison_judge(&comparison);
}

static void steady_bursts_show_what_they_lose(void **state)
{
    const double work = 4;

    (void)state;
    assert_close(verdict_on(&work, 1, 0, 6).cold, 24, 0);
    assert_close(verdict_on(&work, 1, 0, 6).warm, 4, 0);
    assert_close(verdict_on(&work, 1, 0, 1.1).warm, 4.4, 1e-9);
}

/* The last is a V-cycle that smooths twice on each level. */
static void no_cycle_of_work_passes_for_a_gain(void **state)
{
    static const struct {
        int length;
        double work[12];
    } cycles[] = {{2, {1, 2}},          {3, {1, 2, 2}},
                  {3, {2.1, 22, 1}},    {4, {1, 1, 2, 2}},
                  {5, {2, 2, 1, 1, 2}}, {12, {8, 8, 4, 4, 2, 2, 1, 1, 2, 2, 4, 4}}};

    (void)state;
    for (size_t i = 0; i < sizeof cycles / sizeof *cycles; i++) {
        for (int first = 0; first < cycles[i].length; first++) {
            struct verdict verdict = verdict_on(cycles[i].work, cycles[i].length, first, 1);

            assert_true(verdict.cold == verdict.warm);
        }
    }
}

static void bursts_are_corrected_by_their_place_and_length(void **state)
{
    (void)state;
    coldness_learn(1, 24, 4);
    assert_close(coldness_at_most(1), 6, 1e-6);
    assert_close(coldness_correct(1, 24), 4, 1e-6);
    assert_close(coldness_correct(1, 48), 8, 1e-6);
    assert_close(coldness_correct(1, 12), 4, 1e-6);
    assert_close(coldness_correct(1, 3), 3, 1e-6);
    assert_close(coldness_correct(1, 1072), 1012, 1e-6);
    assert_close(coldness_correct(2, 24), 24, 0);

    coldness_learn(1, 1000, 1000);
    assert_close(coldness_correct(1, 1072), 1072, 1e-6);
    coldness_learn(1, 24, 16);
    assert_close(coldness_correct(1, 24), 8, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_bursts_show_what_they_lose),
        cmocka_unit_test(no_cycle_of_work_passes_for_a_gain),
        cmocka_unit_test(bursts_are_corrected_by_their_place_and_length)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
