/* What a probe makes of its marks and operands, with a cache that keeps all that was swept. */
#include "unit.h"

#include "base/compiler.h"
#include "compute/traffic/cache_lines.h"
#include "compute/traffic/streams.h"

enum {
    KB = 1000,
    ORIGIN = 0x10000000,
    MOST_RANGES = 3
};

/* Kilobytes from the origin. */
struct range {
    long from, to;
};

/* It is on time, so the program runs for all of it. */
static const struct window WINDOW = {50e-6, 50e-6};

static const struct range *swept;

bool line_drop(uintptr_t address)
{
    return address != 0;
}

enum line_state line_state(uintptr_t address)
{
    long place = (long)address - ORIGIN;

    for (int i = 0; swept && i < MOST_RANGES; i++)
        if (place >= KB * swept[i].from && place < KB * swept[i].to)
            return LINE_USED;
    return LINE_UNUSED;
}

static struct operands operands_at(int count, const long *places)
{
    struct operands operands = {.count = count};

    for (int i = 0; i < count; i++)
        operands.items[i] =
            (struct operand){.address = ORIGIN + KB * places[i], .instruction = 1 + i};
    return operands;
}

/* Of one operand of a loop, which has used those ranges in the window. */
static struct stream probe(int index, int count, const long *before, const long *after,
                           const struct range ranges[MOST_RANGES])
{
    const struct operands first = operands_at(count, before);
    const struct operands now = operands_at(count, after);

    swept = NULL;

    struct stream stream = stream_lay_marks(&first, index, 1);
    swept = ranges;
    stream_read_marks(&stream, &now, WINDOW);
    return stream;
}

static void a_sweep_has_its_exact_rate(void **state)
{
    const struct range up[MOST_RANGES] = {{0, 400}};
    const struct range down[MOST_RANGES] = {{-400, 0}};
    struct stream stream = probe(0, 1, (long[]){0}, (long[]){400}, up);

    (void)state;
    assert_close(stream.rate, 8e9, 1e-9);
    assert_true(stream.is_dense && !stream.is_glimpsed);
    assert_close(probe(0, 1, (long[]){0}, (long[]){-400}, down).rate, 8e9, 1e-9);
}

static void only_the_last_plane_of_a_stencil_counts(void **state)
{
    const long before[] = {0, 100, 200};
    const long after[] = {400, 500, 600};
    const struct range ranges[MOST_RANGES] = {{0, 600}};

    (void)state;
    assert_close(probe(0, LENGTH_OF(before), before, after, ranges).rate, 8e9, 1e-9);
    assert_close(probe(1, LENGTH_OF(before), before, after, ranges).rate, 0, 0);
    assert_close(probe(2, LENGTH_OF(before), before, after, ranges).rate, 0, 0);
}

static void columns_that_are_read_together_count_once(void **state)
{
    const struct range ranges[MOST_RANGES] = {{0, 840}};
    double sum = 0;

    (void)state;
    for (int i = 0; i < 2; i++)
        sum += probe(i, 2, (long[]){0, 40}, (long[]){800, 800}, ranges).rate;
    assert_close(sum, 16e9, 1e-9);
}

static void an_operand_that_stays_behind_is_no_follower(void **state)
{
    const struct range ranges[MOST_RANGES] = {{0, 10}, {40, 840}};

    (void)state;
    assert_close(probe(1, 2, (long[]){0, 40}, (long[]){8, 840}, ranges).rate, 16e9, 1e-9);
}

/* Two arrays of 1 MB lie end to end. Each mark up to 256 KiB stands for as much again. */
static void the_next_array_adds_nothing_to_a_sweep_that_starts_again(void **state)
{
    const struct range ranges[MOST_RANGES] = {{0, 100}, {800, 1100}, {1800, 2000}};
    struct stream stream = probe(0, 2, (long[]){800, 1800}, (long[]){100, 1100}, ranges);

    (void)state;
    assert_close(stream.rate, (512 - 2) * 1024 / WINDOW.seconds, 1e-9);
    assert_true(stream.sweep == 0 && !stream.is_glimpsed);
}

static void a_stride_that_hits_a_mark_is_not_dense(void **state)
{
    const struct range ranges[MOST_RANGES] = {{1048, 1049}};
    struct stream stream = probe(0, 1, (long[]){0}, (long[]){1500}, ranges);

    (void)state;
    assert_true(stream.sweep > 0 && !stream.is_dense);
}

static void a_small_block_is_only_glimpsed(void **state)
{
    const struct range ranges[MOST_RANGES] = {{0, 20}};

    (void)state;
    assert_true(probe(0, 1, (long[]){0}, (long[]){9000}, ranges).is_glimpsed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_has_its_exact_rate),
        cmocka_unit_test(only_the_last_plane_of_a_stencil_counts),
        cmocka_unit_test(columns_that_are_read_together_count_once),
        cmocka_unit_test(an_operand_that_stays_behind_is_no_follower),
        cmocka_unit_test(the_next_array_adds_nothing_to_a_sweep_that_starts_again),
        cmocka_unit_test(a_stride_that_hits_a_mark_is_not_dense),
        cmocka_unit_test(a_small_block_is_only_glimpsed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
