/* What bursts are charged on cores whose pace is known. The tests share what has been learnt. */
#include "unit.h"

#include "base/memory.h"
#include "compute/pace/fragments.h"
#include "compute/pace/pace.h"
#include "compute/pace/stopwatch.h"

#include <sched.h>
#include <stdlib.h>

enum {
    RANKS = 16,
    STEPS = 20
};

static const float FREE = 0.95F, SHARED = 1.6F;

static struct process ranks[RANKS];
static unsigned seed = 1;
static double now = 1; /* in real time */

/* Evenly within that share of 1. */
static double noise(double share)
{
    return 1 + share * (2.0 * rand_r(&seed) / RAND_MAX - 1);
}

static float either(float strain, float other)
{
    return rand_r(&seed) % 2 ? strain : other;
}

static double charge(int rank, uint64_t trail, double seconds, float strain)
{
    struct process *self = &ranks[rank];

    now += seconds;
    self->index = rank;
    self->pace.trail = trail;
    return pace_conclude(self, pace_correct(self, (struct stint){seconds, strain, strain, now}));
}

/* The ranks' work differs, and half of it is done under the strain. Gives the last step's error. */
static double worst_error(uint64_t trail, float strain, double pace)
{
    double worst = 0;

    for (int step = 0; step < STEPS; step++) {
        worst = 0;
        for (int rank = 0; rank < RANKS; rank++) {
            double work = 1e-3 * (rank + 1);
            float state = either(FREE, strain);
            double seconds = work * (state == FREE ? noise(0.01) : pace * noise(0.05));

            worst = fmax(worst, fabs(charge(rank, trail, seconds, state) / work - 1));
        }
    }
    return worst;
}

/* This must be the first test. */
static void early_interrupts_are_excused_on_trust(void **state)
{
    (void)state;
    for (int step = 0; step < 12; step++) {
        double excess = step == 4 ? 25e-6 : step == 8 ? 140e-6 : 0;

        assert_close(charge(5, 30, 150e-6 + excess, FREE), 150e-6, 1e-6);
    }
}

static void free_cores_are_charged_as_measured(void **state)
{
    (void)state;
    for (int burst = 0; burst < STEPS * RANKS; burst++) {
        double seconds = 1e-3 * noise(0.1);

        assert_true(charge(burst % RANKS, 1, seconds, FREE * (float)noise(0.05)) == seconds);
    }
}

/* Tasks of 1 to 20 units say nothing about cores. */
static void random_lengths_teach_nothing(void **state)
{
    double measured = 0;
    double charged = 0;

    (void)state;
    for (int burst = 0; burst < 5000; burst++) {
        double seconds = 1e-3 * (1 + rand_r(&seed) % 20);

        measured += seconds;
        charged += charge(burst % RANKS, 2, seconds, either(FREE, SHARED));
        assert_true(pace_under(&ranks[0], SHARED) == 1);
    }
    assert_float_equal(charged / measured, 1, 0.01);
}

static void each_site_has_its_own_pace(void **state)
{
    (void)state;
    assert_true(worst_error(3, SHARED, 1.8) < 0.07);
    assert_true(worst_error(4, SHARED, 1.0) < 0.07);
    assert_true(worst_error(5, SHARED, 1.3) < 0.07);
    assert_float_equal(charge(0, 3, 1.8e-3, SHARED), 1e-3, 3e-5);
}

static void small_cores_have_theirs(void **state)
{
    (void)state;
    assert_true(worst_error(3, STRAIN_OF_SMALL_CORE, 1.5) < 0.07);
    assert_float_equal(pace_under(&ranks[0], SHARED), 1.8, 0.05);
}

static void a_heavy_step_is_not_trimmed_away(void **state)
{
    (void)state;
    assert_float_equal(charge(0, 3, 2 * 1.8e-3, SHARED), 2e-3, 6e-5);
}

/* As in a factorisation. */
static void work_that_shrinks_or_grows_does_not_lag(void **state)
{
    (void)state;
    for (int step = 0; step < 2 * STEPS; step++) {
        double work = 1e-3 * pow(1.1, abs(step - STEPS));
        double charged = charge(0, 7, work * pace_under(&ranks[0], SHARED), SHARED);

        if (step > 0 && step != STEPS + 1)
            assert_float_equal(charged / work, 1, 1e-3);
    }
}

static void a_new_site_takes_the_pace_of_the_others(void **state)
{
    (void)state;
    assert_float_equal(charge(0, 6, 1.3e-3, SHARED), 1e-3, 5e-5);
}

/* Only such time makes ranks change workers. */
static void a_slow_core_is_unexplained_at_a_new_site_alone(void **state)
{
    double before = pace_unexplained_seconds;

    (void)state;
    charge(0, 3, 1.8e-3, SHARED);
    charge(0, 8, 1e-3, FREE);
    assert_true(pace_unexplained_seconds == before);
    charge(0, 8, 2e-3, SHARED);
    assert_close(pace_unexplained_seconds - before, 2e-3, 1e-6);
}

static void what_a_probe_has_evicted_is_mostly_not_charged(void **state)
{
    (void)state;
    for (int step = 0; step < STEPS; step++) {
        double seconds = step % 5 == 4 ? 1.4e-3 : 1e-3;

        if (step == 9)
            pace_note_probe(&ranks[2]);
        assert_close(charge(2, 77, seconds, FREE), step == 9 ? 1.1e-3 : seconds, 1e-6);
    }
}

static void a_lone_interrupt_is_not_charged(void **state)
{
    (void)state;
    for (int step = 0; step < STEPS; step++) {
        double seconds = step == 10 ? 50e-6 : 10e-6;

        assert_close(charge(1, 9, seconds, FREE), 10e-6, 1e-6);
    }
}

static void extra_work_in_some_steps_is_charged(void **state)
{
    const int steps = 1000;
    double charged = 0;

    (void)state;
    for (int step = 0; step < steps; step++)
        charged += charge(2, 10, step % 10 == 9 ? 60e-6 : 10e-6, FREE);
    assert_close(charged, steps * 15e-6, 0.05);
    assert_close(charge(2, 10, 500e-6, FREE), 500e-6, 1e-6);
}

/* A timer of this machine takes 200 us in every 20 ms. */
static double with_timer(double work)
{
    return floor((now + work) / 20e-3) > floor(now / 20e-3) ? work + 200e-6 : work;
}

static void a_timer_that_keeps_its_beat_is_not_charged(void **state)
{
    const int bursts = 2000;
    int hit = 0;

    (void)state;
    for (int burst = 0; burst < bursts; burst++) {
        double seconds = with_timer(400e-6);
        double charged = charge(burst % RANKS, 20, seconds, FREE);

        if (burst < bursts / 4)
            continue;
        hit += seconds > 400e-6;
        assert_close(charged, 400e-6, 1e-6);
    }
    assert_in_range(hit, 29, 31);
}

/* Between them, the bursts are too short to be seen. */
static void nor_is_it_in_a_burst_with_no_past(void **state)
{
    (void)state;
    now = ceil(now + 1);
    /* A job's start is all such bursts. */
    for (int burst = 0; burst < 1000; burst++)
        charge(0, 1000 + burst, 100e-6, FREE);
    now += 20e-3 + 10e-6;
    for (int cycle = 0; cycle < 20; cycle++) {
        double start = now;
        double charged = charge(0, 100 + cycle, 120e-6, FREE);

        assert_close(charged + 1e-6, cycle < 3 ? 121e-6 : 1e-6, 1e-3);
        now = start + 20e-3;
    }
    now += 5e-3;
    assert_close(charge(0, 200, 120e-6, FREE), 120e-6, 1e-6);
}

static void extra_work_that_goes_round_the_ranks_is_charged(void **state)
{
    (void)state;
    now += 1;
    for (int step = 0; step < 400; step++) {
        for (int rank = 0; rank < RANKS; rank++) {
            double work = rank == step % RANKS ? 600e-6 : 400e-6;

            now += 20e-6 * noise(1);
            assert_close(charge(rank, 21, work, FREE), work, 1e-6);
        }
    }
}

static void one_slow_reading_speaks_for_little_of_a_long_burst(void **state)
{
    double before = pace_unexplained_seconds;

    (void)state;
    charge(3, 11, 1, SHARED);
    assert_close(pace_unexplained_seconds - before, 10e-3, 1e-6);
}

/* A pause that loses the CPU is left to the stop, so this tries again. */
static void a_pause_is_left_out(void **state)
{
    const int64_t before_pause = 1000, in_pause = 100000;
    struct stopwatch watch = {.added = 1};
    int64_t start = 0;

    (void)state;
    for (int tries = 0; watch.started_at == start; tries++) {
        int64_t pause = stopwatch_pause() - in_pause;

        assert_true(tries < 100);
        start = watch.started_at = pause - before_pause;
        assert_close(stopwatch_until(&watch, pause) - watch.added, 1e-9 * (double)before_pause,
                     1e-6);
        stopwatch_go_on(&watch, pause);
    }
    assert_true(watch.started_at - start >= in_pause);
    assert_true(stopwatch_pause() - watch.started_at >= before_pause);
}

static void fragments_are_free_pieces_under_a_huge_page(void **state)
{
    const char *text =
        "Node 0, zone    DMA32    3    0    0    0    0    0    0    0    1    2  752\n"
        "Node 1, zone   Normal    5    2    1    0    0    0    0    0    0   17  470\n";

    (void)state;
    assert_int_equal(free_memory_in(text).in_fragments, (3 + 256 + 5 + 4 + 4) * 4096);
    assert_int_equal(free_memory_in(text).in_blocks, (size_t)(2 * (2 + 17) + 4 * (752 + 470))
                                                         << 20);
    assert_int_equal(free_memory_in("Node 0, zone   Normal    5    2").in_fragments, 9 * 4096);
    assert_int_equal(free_memory_in("Node 0, zone").in_fragments, 0);
    assert_int_equal(free_memory_in("").in_fragments, 0);
}

/* All in MiB. */
static size_t usable(struct fragment_count *count, size_t job, size_t fragments, size_t blocks)
{
    struct free_memory memory = {fragments << 20, blocks << 20};

    return fragments_usable(count, job << 20, memory) >> 20;
}

static void fragments_are_of_no_use_once_a_job_takes_blocks(void **state)
{
    struct fragment_count count = {.unusable = 100 << 20};

    (void)state;
    assert_int_equal(usable(&count, 20, 300, 9000), 200);
    assert_int_equal(usable(&count, 40, 280, 9000), 180);
    assert_int_equal(usable(&count, 42, 280, 8998), 180);
    assert_int_equal(usable(&count, 60, 280, 8980), 0);
    assert_int_equal(usable(&count, 60, 500, 8980), 220);
}

static void a_block_of_the_stock_keeps_one_page(void **state)
{
    char *block = reserve_huge_pages(HUGE_PAGE);
    unsigned char flags[HUGE_PAGE / SMALL_PAGE];

    (void)state;
    fragments_add_block(block);
    assert_int_equal(mincore(block, HUGE_PAGE, flags), 0);
    for (size_t page = 0; page < sizeof flags; page++)
        assert_int_equal(flags[page] & 1, page == 0);
}

static void a_change_of_core_keeps_the_affinity(void **state)
{
    cpu_set_t before;
    cpu_set_t after;

    (void)state;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    gauge_change_core();
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(early_interrupts_are_excused_on_trust),
        cmocka_unit_test(free_cores_are_charged_as_measured),
        cmocka_unit_test(random_lengths_teach_nothing),
        cmocka_unit_test(each_site_has_its_own_pace),
        cmocka_unit_test(small_cores_have_theirs),
        cmocka_unit_test(a_heavy_step_is_not_trimmed_away),
        cmocka_unit_test(work_that_shrinks_or_grows_does_not_lag),
        cmocka_unit_test(a_new_site_takes_the_pace_of_the_others),
        cmocka_unit_test(a_slow_core_is_unexplained_at_a_new_site_alone),
        cmocka_unit_test(what_a_probe_has_evicted_is_mostly_not_charged),
        cmocka_unit_test(a_lone_interrupt_is_not_charged),
        cmocka_unit_test(extra_work_in_some_steps_is_charged),
        cmocka_unit_test(a_timer_that_keeps_its_beat_is_not_charged),
        cmocka_unit_test(nor_is_it_in_a_burst_with_no_past),
        cmocka_unit_test(extra_work_that_goes_round_the_ranks_is_charged),
        cmocka_unit_test(one_slow_reading_speaks_for_little_of_a_long_burst),
        cmocka_unit_test(a_pause_is_left_out),
        cmocka_unit_test(fragments_are_free_pieces_under_a_huge_page),
        cmocka_unit_test(fragments_are_of_no_use_once_a_job_takes_blocks),
        cmocka_unit_test(a_block_of_the_stock_keeps_one_page),
        cmocka_unit_test(a_change_of_core_keeps_the_affinity),
    };

    pace_start(RANKS);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
