#include "unit.h"

#include "base/heap.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/ranges/spans.h"

enum {
    ITEMS = 200,
    STEPS = 20000
};

static void heap_agrees_with_a_linear_search(void **state)
{
    struct heap heap = {0};
    struct heap_node nodes[ITEMS] = {0};
    double keys[ITEMS] = {0};
    struct dice dice = dice_seeded(1);

    (void)state;
    for (int step = 0; step < STEPS; step++) {
        int item = roll_below(&dice, ITEMS);
        if (heap_holds(&nodes[item]) && roll_below(&dice, 2)) {
            heap_remove(&heap, &nodes[item]);
        } else {
            keys[item] = roll_below(&dice, 500);
            heap_set(&heap, &nodes[item], keys[item]);
        }
        double least = INFINITY;
        for (int i = 0; i < ITEMS; i++)
            least = heap_holds(&nodes[i]) ? fmin(least, keys[i]) : least;
        assert_true(heap_least_key(&heap) == least);
    }
    heap_destroy(&heap);
}

static void map_agrees_with_an_array(void **state)
{
    struct map map = {0};
    void *values[ITEMS] = {0};
    struct dice dice = dice_seeded(2);

    (void)state;
    for (int step = 0; step < STEPS; step++) {
        int key = roll_below(&dice, ITEMS);
        assert_ptr_equal(map_get(&map, &key, sizeof key), values[key]);
        if (roll_below(&dice, 2)) {
            values[key] = &values[step % ITEMS];
            *map_slot(&map, &key, sizeof key) = values[key];
        } else {
            assert_ptr_equal(map_remove(&map, &key, sizeof key), values[key]);
            values[key] = NULL;
        }
    }
    map_destroy(&map, NULL);
}

static void pooled_blocks_never_overlap(void **state)
{
    unsigned char *blocks[ITEMS] = {0};
    size_t sizes[ITEMS] = {0};
    struct dice dice = dice_seeded(3);

    (void)state;
    for (int step = 0; step < STEPS + ITEMS; step++) {
        int item = step < STEPS ? roll_below(&dice, ITEMS) : step - STEPS;
        if (blocks[item]) {
            assert_int_equal(blocks[item][0], item);
            assert_int_equal(blocks[item][sizes[item] - 1], item);
            pool_give(blocks[item], sizes[item]);
        }
        if (step < STEPS) {
            sizes[item] = 1 + (size_t)roll_below(&dice, 1 << roll_below(&dice, 18));
            blocks[item] = memset(pool_take(sizes[item]), item, sizes[item]);
        }
    }
}

static void spans_agree_with_a_linear_search(void **state)
{
    struct span items[ITEMS] = {0};
    struct spans spans = {0};
    struct dice dice = dice_seeded(4);

    (void)state;
    for (int step = 0; step < STEPS; step++) {
        struct span *item = &items[roll_below(&dice, ITEMS)];
        uintptr_t low = (uintptr_t)roll_below(&dice, 64 * ITEMS);
        uintptr_t high = low + 1 + (uintptr_t)roll_below(&dice, 1 << roll_below(&dice, 9));
        const struct span *lowest = NULL;

        for (const struct span *each = items; each < items + ITEMS; each++)
            if (each->low < high && each->high > low && (!lowest || each->low < lowest->low))
                lowest = each;

        const struct span *found = spans_find(&spans, low, high, NULL, NULL);
        assert_int_equal(found != NULL, lowest != NULL);
        assert_true(!found || (lowest && found->low == lowest->low && found->high > low));
        if (item->high) {
            spans_remove(&spans, item);
            *item = (struct span){0};
        } else {
            *item = (struct span){.low = low, .high = high};
            spans_add(&spans, item);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_agrees_with_a_linear_search),
        cmocka_unit_test(map_agrees_with_an_array),
        cmocka_unit_test(pooled_blocks_never_overlap),
        cmocka_unit_test(spans_agree_with_a_linear_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
