/* What is fetched, what a trial concludes, and what bursts are charged then. In microseconds. */
#include "unit.h"

#include "compute/pace/coldness.h"
#include "compute/warming/blocks.h"
#include "compute/warming/comparison.h"
#include "compute/warming/extents.h"
#include "compute/warming/spot_checks.h"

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

static void two_cold_bursts_as_short_as_a_warm_one_end_a_comparison(void **state)
{
    struct comparison comparison = {.count = 2, .reference = 100, .seconds = {104, 97}};

    (void)state;
    assert_true(comparison_is_complete(&comparison));
    assert_close(comparison_judge(&comparison).warm, 97, 0);
    comparison.seconds[1] = 130;
    assert_false(comparison_is_complete(&comparison));
}

enum {
    ADDRESSES = 1000
};

static void assert_holds_exactly(const struct extents *extents, const bool *is_held)
{
    bool is_listed[ADDRESSES] = {false};
    size_t bytes = 0;

    for (size_t i = 0; i < extents->count; i++) {
        assert_true(extents->items[i].start < extents->items[i].end);
        assert_true(i == 0 || extents->items[i - 1].end < extents->items[i].start);
        for (uintptr_t at = extents->items[i].start; at < extents->items[i].end; at++, bytes++)
            is_listed[at] = true;
    }
    assert_memory_equal(is_listed, is_held, ADDRESSES);
    assert_int_equal(extents->bytes, bytes);
}

static void extents_agree_with_a_flag_for_each_address(void **state)
{
    static struct extents extents;
    static bool is_held[ADDRESSES];
    struct dice dice = dice_seeded(1);
    int refusals = 0;

    (void)state;
    for (int step = 0; step < 20000; step++) {
        uintptr_t length = roll_below(&dice, step % 200 == 0 ? ADDRESSES / 2 : 5);
        uintptr_t start = roll_below(&dice, ADDRESSES - (int)length);
        struct range range = {start, start + length};
        bool is_added = roll_below(&dice, 2);
        bool has_room = is_added ? extents_add(&extents, range) : extents_cut(&extents, range);

        assert_true(has_room || extents.count == MOST_EXTENTS);
        refusals += !has_room;
        for (uintptr_t at = range.start; has_room && at < range.end; at++)
            is_held[at] = is_added;
        assert_holds_exactly(&extents, is_held);
    }
    assert_true(refusals > 0);
}

/* Of 50 bursts that take 4 when they are fetched. Each must be charged that. */
static int count_fetches(struct spot_checks *checks, double cold, bool are_first)
{
    int fetches = 0;

    for (int i = 0; i < 50 && !spot_checks_show_no_gain(checks); i++) {
        if (spot_check_begin(checks, are_first)) {
            assert_close(cold - spot_check_conclude(checks, cold, are_first), 4, 0.1);
        } else {
            spot_checks_note_warm(checks, 4);
            fetches++;
        }
    }
    return fetches;
}

static void spot_checks_end_only_the_fetches_that_gain_nothing(void **state)
{
    struct spot_checks useless = {0};
    struct spot_checks useful = {0};

    (void)state;
    assert_int_equal(count_fetches(&useless, 4.1, false), 2);
    assert_close(spot_checks_gain(&useless), 0, 0);
    assert_int_equal(count_fetches(&useful, 24, false), 47);
    assert_close(spot_checks_gain(&useful), 20, 0);
}

static void later_spot_checks_overrule_the_first(void **state)
{
    struct spot_checks hidden = {0};
    struct spot_checks feigned = {0};

    (void)state;
    count_fetches(&hidden, 4, true);
    count_fetches(&hidden, 24, false);
    assert_close(spot_checks_gain(&hidden), 20, 0);
    count_fetches(&feigned, 24, true);
    assert_close(spot_checks_gain(&feigned), 20, 0);
    count_fetches(&feigned, 4, false);
    assert_close(spot_checks_gain(&feigned), 0, 0);
}

static void a_spot_check_on_other_work_is_not_excused(void **state)
{
    struct spot_checks checks = {.warm = 4};

    (void)state;
    assert_close(spot_check_conclude(&checks, 400, false), 0, 0);
}

static void assert_next_used(const struct block *block, int *part, uintptr_t start, uintptr_t end)
{
    struct range run = block_next_used(block, part);

    assert_int_equal(run.start, start);
    assert_int_equal(run.end, end);
}

static void another_rank_uses_the_same_parts_of_the_same_blocks(void **state)
{
    struct blocks teacher = {0};
    struct blocks pupil = {0};
    int part = 0;

    (void)state;
    blocks_add(&teacher, (struct range){1000, 2000});
    blocks_add(&teacher, (struct range){6400, 12800});
    blocks_remove(&teacher, 1000);
    assert_false(blocks_note_use(&teacher, 1500));
    assert_true(blocks_note_use(&teacher, 6550));
    assert_true(blocks_note_use(&teacher, 6600));
    assert_true(blocks_note_use(&teacher, 12799));

    /* Its second block has parts of 200 bytes, but for the last. */
    blocks_add(&pupil, (struct range){50000, 60000});
    blocks_add(&pupil, (struct range){20000, 32790});
    blocks_copy_uses(&pupil, &teacher);
    assert_int_equal(pupil.items[0].used_parts, 0);
    assert_next_used(&pupil.items[1], &part, 20200, 20600);
    assert_next_used(&pupil.items[1], &part, 32600, 32790);
    assert_next_used(&pupil.items[1], &part, 32790, 32790);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_bursts_show_what_they_lose),
        cmocka_unit_test(no_cycle_of_work_passes_for_a_gain),
        cmocka_unit_test(two_cold_bursts_as_short_as_a_warm_one_end_a_comparison),
        cmocka_unit_test(spot_checks_end_only_the_fetches_that_gain_nothing),
        cmocka_unit_test(later_spot_checks_overrule_the_first),
        cmocka_unit_test(a_spot_check_on_other_work_is_not_excused),
        cmocka_unit_test(another_rank_uses_the_same_parts_of_the_same_blocks),
        cmocka_unit_test(extents_agree_with_a_flag_for_each_address),
        cmocka_unit_test(bursts_are_corrected_by_their_place_and_length)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
