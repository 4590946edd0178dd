/* What workers infer from the lengths of bursts, on series whose truth is known. */
#include "../unit/unit.h"

#include "workers/grain.h"
#include "workers/habits.h"
#include "workers/probing.h"
#include "workers/recess.h"

#include <stdlib.h>

static unsigned seed = 1;

/* Evenly within that share of 1. */
static double noise(double share)
{
    return 1 + share * (2.0 * rand_r(&seed) / RAND_MAX - 1);
}

static void a_slowdown_is_found_through_noise(void **state)
{
    struct slowdown slowdown = {0};

    (void)state;
    for (int pair = 0; pair < 100; pair++)
        slowdown_note_pair(&slowdown, 1.4 * noise(0.05), pair % 10 ? noise(0.05) : 5);
    assert_float_equal(slowdown.excess, 0.4, 0.05);
    ratios_clear(&slowdown.ratios);
}

static void a_rough_slowdown_counts_as_far_as_it_is_proven(void **state)
{
    static const double ratios[] = {1.48, 1.45, 1.67, 1.22, 1.45, 1.51, 1.67, 1.56};
    struct slowdown slowdown = {0};

    (void)state;
    for (size_t i = 0; i < sizeof ratios / sizeof *ratios; i++)
        slowdown_note_pair(&slowdown, ratios[i], 1);
    assert_float_equal(slowdown.excess, 0.2, 0.01);
    ratios_clear(&slowdown.ratios);
}

static void noise_alone_is_no_slowdown(void **state)
{
    struct slowdown slowdown = {0};
    int false_alarms = 0;

    (void)state;
    for (int pair = 0; pair < 1000; pair++) {
        slowdown_note_pair(&slowdown, noise(0.9), noise(0.9));
        false_alarms += slowdown.excess > 0;
    }
    assert_int_equal(false_alarms, 0);
    ratios_clear(&slowdown.ratios);
}

/* A loop of 26 waits at one place, of which only the last is followed by computation. */
static void the_long_burst_of_a_loop_is_foreseen(void **state)
{
    struct trail trail = {0};

    (void)state;
    habits_start(1, 1e-5);
    for (int call = 0; call < 26 * 10; call++) {
        double seconds = call % 26 == 25 ? 1e-2 : 1e-6;
        struct forecast forecast;

        habits_foresee(&forecast, 12345, 0, &trail);
        if (call >= 26 * 3) {
            assert_float_equal(forecast.expected, seconds, 1e-3 * seconds);
            assert_float_equal(forecast.promise, seconds / 2, 0.1 * seconds);
        }
        habits_learn(&forecast, &trail, seconds, COMPANY_UNKNOWN);
    }
}

/* The same on many ranks, where the waits' mean is short. They go through the loop together. */
static void a_rare_long_burst_is_foreseen_among_many_ranks(void **state)
{
    enum {
        RANKS = 64,
        CALLS = 1 + 26
    };
    struct trail trails[RANKS] = {0};

    (void)state;
    habits_start(RANKS, 6e-6);
    for (int call = 0; call < CALLS * 10; call++) {
        double seconds = call % CALLS == CALLS - 1 ? 1e-4 : 1e-7;
        uint64_t place = call % CALLS == 0 ? 1ULL << 50 : 1ULL << 51;

        for (int rank = 0; rank < RANKS; rank++) {
            struct forecast forecast;

            habits_foresee(&forecast, place, rank, &trails[rank]);
            if (call >= CALLS * 4)
                assert_float_equal(forecast.expected, seconds, 1e-3 * seconds);
            habits_learn(&forecast, &trails[rank], seconds, COMPANY_UNKNOWN);
        }
    }
}

/* After many short turns, each rank has one long burst. */
static void one_ranks_surprise_is_expected_of_the_next(void **state)
{
    enum {
        RANKS = 8,
        LONG_TURN = 20
    };
    struct trail trails[RANKS] = {0};

    (void)state;
    habits_start(RANKS, 6e-6);
    for (int turn = 0; turn <= LONG_TURN; turn++) {
        for (int rank = 0; rank < RANKS; rank++) {
            struct forecast forecast;

            habits_foresee(&forecast, 1ULL << 50, rank, &trails[rank]);
            if (turn == LONG_TURN)
                assert_float_equal(forecast.expected, rank == 0 ? 20e-6 : 1.5e-3, 1e-8);
            habits_learn(&forecast, &trails[rank], turn == LONG_TURN ? 1.5e-3 : 20e-6,
                         COMPANY_UNKNOWN);
        }
    }
}

/* A timer is read four times in a row, around phases of which one is long. */
static void phases_between_readings_are_told_apart(void **state)
{
    static const double lengths[] = {1e-6, 1e-5, 4e-4, 1e-6, 2e-5};
    struct trail trail = {0};

    (void)state;
    habits_start(1, 6e-6);
    for (int call = 0; call < 5 * 20; call++) {
        double seconds = lengths[call % 5];
        struct forecast forecast;

        habits_foresee(&forecast, call % 5 ? 1ULL << 50 : 1ULL << 51, 0, &trail);
        if (call >= 5 * 8)
            assert_float_equal(forecast.expected, seconds, 1e-3 * seconds);
        habits_learn(&forecast, &trail, seconds, COMPANY_UNKNOWN);
    }
}

struct recessed_run {
    const struct slowdown *slowdown;
    double share_at_home;
    int turns_before_first;
};

/*
 * Eight ranks compute for 20 s in all, on two workers. A burst takes 30% more in company, and so
 * does a rank's first at home, whose data is still in the other cache.
 */
static struct recessed_run run_with_recesses(double length, bool is_brief)
{
    enum {
        RANKS = 8
    };
    const int bursts = (int)(20 / length);
    struct trail trails[RANKS] = {0};
    bool was_away[RANKS] = {0};
    struct forecast forecast;
    int at_home = 0;
    int before_first = 0;

    habits_start(RANKS, 6e-6);
    recesses_start(2, is_brief);
    for (int burst = 0; burst < bursts; burst++) {
        int rank = burst % RANKS;
        bool is_away = !recess_is_on;
        double seconds = length * noise(0.02) * (is_away || was_away[rank] ? 1.3 : 1);

        habits_foresee(&forecast, 1ULL << 50, rank, &trails[rank]);
        recesses_note(&forecast, seconds, is_away);
        habits_learn(&forecast, &trails[rank], seconds, is_away ? COMPANY_OTHERS : COMPANY_UNKNOWN);
        was_away[rank] = is_away;
        at_home += !is_away;
        before_first += at_home == 0;
    }
    return (struct recessed_run){&forecast.place->slowdown, (double)at_home / bursts,
                                 before_first / RANKS};
}

static void a_recess_shows_a_slowdown_that_outlasts_a_solo(void **state)
{
    struct recessed_run run = run_with_recesses(1e-3, false);

    (void)state;
    assert_float_equal(run.slowdown->excess, 0.3, 0.02);
    assert_float_equal(run.slowdown->arrears, 1 - 1 / 1.3, 0.02);
    assert_false(slowdown_wants_solo(run.slowdown, 1e-3));
    assert_float_equal(run.share_at_home, 0.022, 0.005);
    /* A turn takes 10.4 ms. */
    assert_in_range(run.turns_before_first, 67, 70);
}

static void a_brief_job_has_its_recess_early(void **state)
{
    struct recessed_run run = run_with_recesses(1e-3, true);

    (void)state;
    assert_in_range(run.turns_before_first, 3, 7);
    assert_float_equal(run.slowdown->excess, 0.3, 0.02);
}

static void a_long_loop_has_no_recess(void **state)
{
    (void)state;
    assert_true(run_with_recesses(30e-3, false).share_at_home == 0);
}

static void lengths_that_only_vary_show_nothing_in_a_recess(void **state)
{
    int false_alarms = 0;

    (void)state;
    for (int recess = 0; recess < 200; recess++) {
        struct slowdown slowdown = {0};

        for (int pair = 0; pair < 30; pair++)
            slowdown_note_in_recess(&slowdown, noise(0.9), noise(0.9));
        slowdown_end_recess(&slowdown);
        false_alarms += slowdown.is_from_recess;
    }
    assert_in_range(false_alarms, 0, 4);
}

static void a_second_turn_is_seen_where_few_ranks_pass(void **state)
{
    struct place place = {0};

    (void)state;
    assert_false(place_note_visitor(&place, 5));
    assert_false(place_note_visitor(&place, 63));
    assert_false(place_note_visitor(&place, 64 + 5));
    assert_true(place_note_visitor(&place, 63));
    assert_true(place_note_visitor(&place, 64 + 5));
}

/* Ranks with a worker each take steps. The first `warm` of them are not cold at home. */
static void count_stays(int ranks, int warm, int steps, float seconds, int stays[])
{
    struct place place = {.is_known = true};
    const struct forecast forecast = {.place = &place, .expected = seconds};

    for (int step = 0; step < steps; step++) {
        for (int rank = 0; rank < ranks; rank++) {
            if (!probing_wants(&forecast, rank >= warm, (size_t)ranks))
                continue;
            probing_note(&place, forecast.expected, 5e9);
            stays[rank]++;
        }
    }
    assert_true(place.probed_seconds >= LEAST_PROBED);
    assert_float_equal(place.traffic / 5e9, 1, 1e-3);
}

static void probes_spare_a_rank_that_is_cold_at_home(void **state)
{
    int stays[2] = {0};

    (void)state;
    count_stays(2, 1, 1000, 1e-3F, stays);
    /* The other has the first 50 ms, and 4% of all later time. */
    assert_int_equal(stays[1], 0);
    assert_in_range(stays[0], 50 + 74, 50 + 78);
}

static void its_long_bursts_stay_for_the_first_probes(void **state)
{
    int stays[2] = {0};

    (void)state;
    count_stays(2, 1, 20, 4e-3F, stays);
    assert_int_equal(stays[1], 2);
}

static void a_place_of_cold_ranks_alone_is_probed_soon(void **state)
{
    int stays[2] = {0};

    (void)state;
    count_stays(2, 0, 30, 1e-3F, stays);
    assert_in_range(stays[0] + stays[1], 50, 51);
}

/* Each step is a burst of 3 ms, and so many of 0.5 us. */
static struct grain grain_after_steps(int short_bursts)
{
    struct grain grain = {0};

    for (int step = 0; step < 50; step++) {
        grain_note(&grain, 3e-3, 6e-6);
        for (int i = 0; i < short_bursts; i++)
            grain_note(&grain, 0.5e-6, 6e-6);
    }
    return grain;
}

static void many_short_bursts_keep_the_long_ones_home(void **state)
{
    struct grain fine = grain_after_steps(4000);

    (void)state;
    assert_float_equal(fine.short_share, 2.0 / 5, 0.04);
    assert_true(grain_keeps_home(fine, 3e-3));
    assert_false(grain_keeps_home(fine, 0.1));
    assert_false(grain_keeps_home(grain_after_steps(600), 3e-3));
    grain_note(&fine, 0.1, 6e-6);
    assert_false(grain_keeps_home(fine, 3e-3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slowdown_is_found_through_noise),
        cmocka_unit_test(a_rough_slowdown_counts_as_far_as_it_is_proven),
        cmocka_unit_test(noise_alone_is_no_slowdown),
        cmocka_unit_test(many_short_bursts_keep_the_long_ones_home),
        cmocka_unit_test(probes_spare_a_rank_that_is_cold_at_home),
        cmocka_unit_test(its_long_bursts_stay_for_the_first_probes),
        cmocka_unit_test(a_place_of_cold_ranks_alone_is_probed_soon),
        cmocka_unit_test(the_long_burst_of_a_loop_is_foreseen),
        cmocka_unit_test(a_rare_long_burst_is_foreseen_among_many_ranks),
        cmocka_unit_test(one_ranks_surprise_is_expected_of_the_next),
        cmocka_unit_test(a_recess_shows_a_slowdown_that_outlasts_a_solo),
        cmocka_unit_test(a_brief_job_has_its_recess_early),
        cmocka_unit_test(a_long_loop_has_no_recess),
        cmocka_unit_test(lengths_that_only_vary_show_nothing_in_a_recess),
        cmocka_unit_test(a_second_turn_is_seen_where_few_ranks_pass),
        cmocka_unit_test(phases_between_readings_are_told_apart),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
