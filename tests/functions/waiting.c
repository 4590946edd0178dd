/* Ranks that wait for the slowest after each call: what they are charged, against what it costs. */
#include "../unit/unit.h"

#include "compute/fitting/fit.h"
#include "settings/settings.h"

#include <stdio.h>
#include <sys/param.h>

enum {
    CALLS = 300
};

/* A call takes a millisecond, but for these. */
struct machine {
    int ranks;
    double jitter;
    double hiccup_chance; /* of taking 30% longer */
    double lone_saving;   /* the share that it gains if the call before it was skipped */
    int slow_every;       /* so many calls take half as long again on all ranks, and so many not */
};

struct run {
    const struct machine *machine;
    struct dice dice;
    struct fit fit;
    bool has_just_skipped;
    size_t most_apart;
};

static double draw_seconds(struct run *run, int call)
{
    const struct machine *machine = run->machine;
    double seconds = 1e-3 * (1 + roll_between(&run->dice, -machine->jitter, machine->jitter));

    if (roll_between(&run->dice, 0, 1) < machine->hiccup_chance)
        seconds *= 1.3;
    return machine->slow_every && call / machine->slow_every % 2 ? 1.5 * seconds : seconds;
}

static double charge(struct run *run, int rank, double seconds)
{
    const struct arguments none = {0};
    struct call_cost cost;
    enum treatment treatment = fit_treat(&run->fit, rank, &none, &cost);

    if (run->has_just_skipped)
        seconds *= 1 - run->machine->lone_saving;
    run->has_just_skipped = treatment == TREAT_SKIP;
    if (treatment != TREAT_MEASURE)
        return cost.time.flops;
    return seconds + fit_learn(&run->fit, rank, &none, (struct call_cost){.time.flops = seconds});
}

static double error_of(struct run *run)
{
    int ranks = run->machine->ranks;
    double real = 0;
    double charged = 0;

    for (int call = 0; call < CALLS; call++) {
        int first = roll_below(&run->dice, ranks);
        double longest_real = 0;
        double longest_charged = 0;

        for (int i = 0; i < ranks; i++) {
            double seconds = draw_seconds(run, call);

            longest_real = fmax(longest_real, seconds);
            longest_charged = fmax(longest_charged, charge(run, (first + i) % ranks, seconds));
        }
        real += longest_real;
        charged += longest_charged;
        run->most_apart = MAX(run->most_apart, run->fit.apart_count);
    }
    return charged / real - 1;
}

struct means {
    double error, most_apart;
};

static struct means try_many(struct machine machine, unsigned seeds)
{
    struct means means = {0};

    for (unsigned seed = 1; seed <= seeds; seed++) {
        struct run run = {.machine = &machine, .dice = dice_seeded(seed * 7919)};

        means.error += error_of(&run) / seeds;
        means.most_apart += (double)run.most_apart / seeds;
        cells_clear(&run.fit.cells);
        free(run.fit.callers);
        free(run.fit.observations);
        free(run.fit.measurements);
    }
    printf("%d ranks: %+.4f, with %.1f apart\n", machine.ranks, means.error, means.most_apart);
    return means;
}

static void test_few_ranks_show_their_whole_spread(void **state)
{
    (void)state;
    assert_true(fabs(try_many((struct machine){.ranks = 4, .jitter = 0.05}, 40).error) < 0.01);
}

static void test_many_ranks_meet_a_rare_delay(void **state)
{
    const struct machine machine = {.ranks = 256, .jitter = 0.01, .hiccup_chance = 0.01};

    (void)state;
    assert_true(fabs(try_many(machine, 10).error) < 0.06);
}

static void test_a_lone_check_is_not_taken_for_the_cost(void **state)
{
    const struct machine machine = {.ranks = 16, .jitter = 0.01, .lone_saving = 0.06};

    (void)state;
    assert_true(fabs(try_many(machine, 10).error) < 0.02);
}

static void test_ranks_that_slow_down_together_stay_together(void **state)
{
    struct machine machine = {.ranks = 16, .jitter = 0.02};
    double apart = 0;

    (void)state;
    for (machine.slow_every = 60; machine.slow_every < 70; machine.slow_every++)
        apart += try_many(machine, 2).most_apart / 10;
    assert_true(apart < 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_few_ranks_show_their_whole_spread),
        cmocka_unit_test(test_many_ranks_meet_a_rare_delay),
        cmocka_unit_test(test_a_lone_check_is_not_taken_for_the_cost),
        cmocka_unit_test(test_ranks_that_slow_down_together_stay_together),
    };

    settings.skips_samples = settings.checks_samples = true;
    settings.sample_count = 100;
    settings.sample_error = 0.05;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
