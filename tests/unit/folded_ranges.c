#include "unit.h"

#include "compute/folding/fold.h"
#include "compute/folding/ranges.h"

#include <string.h>

enum {
    BYTES = 400,
    HALF = BYTES / 2
};

static char memory[BYTES];
static bool is_folded[BYTES];

static void fold_at_random(struct dice *dice)
{
    fold_ranges_remove(memory, BYTES);
    memset(is_folded, false, sizeof is_folded);
    for (int at = 0; at < BYTES - 40;) {
        int length = 1 + roll_below(dice, 40);
        if (roll_below(dice, 2)) {
            fold_ranges_add(memory + at, length);
            memset(is_folded + at, true, length);
        }
        at += length;
    }
}

static void agrees_with_a_flag_for_each_byte(void **state)
{
    struct dice dice = dice_seeded(1);

    (void)state;
    for (int trial = 0; trial < 2000; trial++) {
        int length = 1 + roll_below(&dice, HALF / 2);
        int from = roll_below(&dice, HALF - length);
        int to = HALF + roll_below(&dice, HALF - length);
        char wanted[BYTES];

        fold_at_random(&dice);
        for (int i = 0; i < BYTES; i++)
            memory[i] = wanted[i] = (char)roll_below(&dice, 128);
        for (int i = 0; i < length; i++)
            if (!is_folded[from + i] && !is_folded[to + i])
                wanted[to + i] = wanted[from + i];

        fold_copy(memory + to, memory + from, length);
        assert_memory_equal(memory, wanted, BYTES);
        assert_int_equal(fold_covers(memory + from, length),
                         !memchr(is_folded + from, false, length));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_flag_for_each_byte)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
