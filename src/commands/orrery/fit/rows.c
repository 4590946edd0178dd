#include "commands/orrery/fit/rows.h"

#include "base/memory.h"
#include "base/message.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEFT_OUT_ONE_IN = 5,
    FEWEST_TO_LEAVE_ANY_OUT = 10
};

/* In simulated messages: of all the rows that are fitted, and of one that is simulated once. */
static const double MOST_COST_OF_FIT = 1.5e6;
static const double MOST_COST_OF_ROW = 2e7;

void rows_add(struct rows *rows, enum benchmark benchmark, struct layout layout, double bytes,
              double seconds)
{
    rows->items = make_room(rows->items, rows->count, &rows->capacity, sizeof *rows->items);
    rows->items[rows->count++] = (struct row){benchmark, layout, bytes, .seconds = seconds};
}

static bool has_one_pair(const struct row *row)
{
    return row->benchmark == BENCHMARK_PINGPONG || row->benchmark == BENCHMARK_BIBW;
}

bool row_crosses_network(const struct row *row)
{
    return has_one_pair(row) ? row->layout.ranks_per_node == 1 : row->layout.nodes > 1;
}

bool row_stays_in_node(const struct row *row)
{
    if (row->benchmark == BENCHMARK_MBW_MR)
        return row->layout.nodes == 1;
    return row->layout.ranks_per_node > 1;
}

/* Roughly, and with what it takes to line the ranks up. */
static double cost_of(const struct row *row)
{
    double ranks = layout_ranks(row->layout);
    double each = 4 * log2(ranks);

    if (row->benchmark == BENCHMARK_ALLTOALL || row->benchmark == BENCHMARK_ALLGATHER)
        each += row->bytes > 256 ? ranks : ranks / 8;
    if (row->benchmark == BENCHMARK_MBW_MR || row->benchmark == BENCHMARK_SENDRECV)
        each += WINDOW;
    return ranks * each;
}

static int compare(double one, double other)
{
    return (one > other) - (one < other);
}

static int by_layout(const void *first, const void *second)
{
    const struct row *one = first;
    const struct row *other = second;
    const int orders[] = {compare(one->layout.nodes, other->layout.nodes),
                          compare(one->layout.ranks_per_node, other->layout.ranks_per_node),
                          compare(one->benchmark, other->benchmark),
                          compare(one->bytes, other->bytes)};

    for (size_t i = 0; i < LENGTH_OF(orders); i++)
        if (orders[i] != 0)
            return orders[i];
    return compare(one->seconds, other->seconds);
}

static int by_cost(const void *first, const void *second)
{
    int order = compare(cost_of(first), cost_of(second));

    return order != 0 ? order : by_layout(first, second);
}

static void mark_costly(struct rows *rows)
{
    size_t given = rows->count;
    double cost = 0;

    qsort(rows->items, rows->count, sizeof *rows->items, by_cost);
    while (rows->count > 0 && cost_of(&rows->items[rows->count - 1]) > MOST_COST_OF_ROW)
        rows->count--;
    if (rows->count == 0 || cost_of(&rows->items[0]) > MOST_COST_OF_FIT)
        die("all the rows have too many ranks to be fitted: give some of one and two nodes");
    if (rows->count < given)
        warn("skipping %zu rows that have too many ranks", given - rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        cost += cost_of(&rows->items[i]);
        rows->items[i].is_costly = cost > MOST_COST_OF_FIT;
    }
}

static bool is_largest_of_its_series(const struct rows *rows, size_t index)
{
    const struct row *row = &rows->items[index];

    return index + 1 == rows->count || row[1].benchmark != row->benchmark ||
           !is_same_layout(row[1].layout, row->layout);
}

/* The largest size of a series may be all that shows a bandwidth, so the first fit has it. */
void rows_prepare(struct rows *rows)
{
    mark_costly(rows);
    qsort(rows->items, rows->count, sizeof *rows->items, by_layout);
    for (size_t i = 0, candidates = 0; i < rows->count; i++) {
        bool is_chosen = rows->count >= FEWEST_TO_LEAVE_ANY_OUT &&
                         !is_largest_of_its_series(rows, i) && ++candidates % LEFT_OUT_ONE_IN == 0;

        rows->items[i].is_left_out = rows->items[i].is_costly || is_chosen;
    }
}
