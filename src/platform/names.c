#include "platform/names.h"

#include "base/memory.h"
#include "base/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Runs are sorted by their first name. Those with different suffixes may interleave. */
struct sorted_run {
    const struct name_run *run;
    const struct name_run *reach; /* of this run and those before it, the one that ends last */
};

static void add_run(struct names *names, struct name_run run)
{
    run.length = strlen(run.first);
    names->runs = make_room(names->runs, names->count, &names->capacity, sizeof run);
    names->runs[names->count++] = run;
}

void names_add(struct names *names, const char *name, uint32_t node, long line)
{
    add_run(names, (struct name_run){.first = duplicate_text(name),
                                     .last = duplicate_text(name),
                                     .count = 1,
                                     .first_node = node,
                                     .line = line});
}

void names_add_range(struct names *names, const char *prefix, uint32_t first, uint32_t last,
                     const char *suffix, uint32_t first_node, long line)
{
    uint64_t next = first;
    size_t digits = 1;

    for (uint64_t wider = 10; next <= last; wider *= 10, digits++) {
        if (next >= wider)
            continue;
        uint32_t end = last < wider ? last : wider - 1;
        add_run(names, (struct name_run){
                           .first = format_text("%s%u%s", prefix, (uint32_t)next, suffix),
                           .last = format_text("%s%u%s", prefix, end, suffix),
                           .digits_at = strlen(prefix),
                           .digits = digits,
                           .first_number = next,
                           .count = end - next + 1,
                           .first_node = first_node + (next - first),
                           .line = line,
                       });
        next = wider;
    }
}

void name_run_spell(const struct name_run *run, uint32_t offset, char *name, size_t size)
{
    if (run->digits == 0)
        snprintf(name, size, "%s", run->first);
    else
        snprintf(name, size, "%.*s%u%s", (int)run->digits_at, run->first,
                 run->first_number + offset, run->first + run->digits_at + run->digits);
}

/* Turns one of a run's names, other than its last, into the next. */
static void advance(const struct name_run *run, char *name)
{
    char *digit = name + run->digits_at + run->digits - 1;

    while (*digit == '9')
        *digit-- = '0';
    ++*digit;
}

/* Shorter names come first, which keeps the runs of one cluster apart. */
static int compare_names(const char *a, size_t a_length, const char *b, size_t b_length)
{
    return a_length != b_length ? (a_length > b_length) - (a_length < b_length)
                                : memcmp(a, b, a_length);
}

static int by_first_name(const void *left, const void *right)
{
    const struct name_run *a = ((const struct sorted_run *)left)->run;
    const struct name_run *b = ((const struct sorted_run *)right)->run;

    return compare_names(a->first, a->length, b->first, b->length);
}

static bool reaches(const struct name_run *run, const char *name, size_t length)
{
    return compare_names(run->last, run->length, name, length) >= 0;
}

/* `name` is as long as the run's names. */
static bool holds(const struct name_run *run, const char *name, uint32_t *node)
{
    size_t suffix_at = run->digits_at + run->digits;
    uint64_t number = 0;

    if (memcmp(name, run->first, run->digits_at) != 0 ||
        memcmp(name + suffix_at, run->first + suffix_at, run->length - suffix_at) != 0)
        return false;
    for (size_t i = run->digits_at; i < suffix_at; i++) {
        if (name[i] < '0' || name[i] > '9')
            return false;
        number = 10 * number + (uint64_t)(name[i] - '0');
    }
    if (number - run->first_number >= run->count)
        return false;
    *node = run->first_node + (uint32_t)(number - run->first_number);
    return true;
}

static bool varies_at(const struct name_run *run, size_t position)
{
    return position - run->digits_at < run->digits;
}

/* A name of both runs, which the caller frees, or NULL. Their names are equally long. */
static char *common_name(const struct name_run *a, const struct name_run *b)
{
    uint32_t node = 0;

    if (a->count > b->count)
        return common_name(b, a);
    for (size_t i = 0; i < a->length; i++)
        if (a->first[i] != b->first[i] && !varies_at(a, i) && !varies_at(b, i))
            return NULL;

    char *name = duplicate_text(a->first);
    for (uint32_t left = a->count - 1; !holds(b, name, &node); left--) {
        if (left == 0) {
            free(name);
            return NULL;
        }
        advance(a, name);
    }
    return name;
}

static void refuse_repeats(const struct names *names, size_t position, const char *file)
{
    const struct name_run *run = names->sorted[position].run;

    while (position-- > 0 && reaches(names->sorted[position].reach, run->first, run->length)) {
        const struct name_run *other = names->sorted[position].run;
        char *name = reaches(other, run->first, run->length) ? common_name(run, other) : NULL;
        if (name)
            die_at(file, run->line > other->line ? run->line : other->line,
                   "the name '%s' is declared twice, first on line %ld", name,
                   run->line > other->line ? other->line : run->line);
    }
}

void names_index(struct names *names, const char *file)
{
    names->sorted = allocate(names->count, sizeof *names->sorted);
    for (size_t i = 0; i < names->count; i++)
        names->sorted[i].run = &names->runs[i];
    qsort(names->sorted, names->count, sizeof *names->sorted, by_first_name);
    for (size_t i = 0; i < names->count; i++) {
        const struct name_run *run = names->sorted[i].run;
        const struct name_run *reach = i > 0 ? names->sorted[i - 1].reach : run;
        names->sorted[i].reach = reaches(run, reach->last, reach->length) ? run : reach;
        refuse_repeats(names, i, file);
    }
}

bool names_find(const struct names *names, const char *name, uint32_t *node)
{
    size_t length = strlen(name);
    size_t low = 0;
    size_t high = names->count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct name_run *run = names->sorted[middle].run;
        if (compare_names(run->first, run->length, name, length) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > 0 && reaches(names->sorted[low].reach, name, length))
        if (names->sorted[low].run->length == length && holds(names->sorted[low].run, name, node))
            return true;
    return false;
}

void names_destroy(struct names *names)
{
    for (size_t i = 0; i < names->count; i++) {
        free(names->runs[i].first);
        free(names->runs[i].last);
    }
    free(names->runs);
    free(names->sorted);
}

/* Each run is in order already, so a heap of cursors merges them. */
struct name_order {
    size_t count;
    struct cursor {
        const struct name_run *run;
        char *name;
        uint32_t offset;
    } cursors[];
};

static void sift_down(struct name_order *order, size_t position)
{
    struct cursor *cursors = order->cursors;
    struct cursor moved = cursors[position];

    for (size_t child = 2 * position + 1; child < order->count; child = 2 * position + 1) {
        if (child + 1 < order->count && strcmp(cursors[child + 1].name, cursors[child].name) < 0)
            child++;
        if (strcmp(moved.name, cursors[child].name) < 0)
            break;
        cursors[position] = cursors[child];
        position = child;
    }
    cursors[position] = moved;
}

struct name_order *name_order_start(const struct names *names, uint32_t node_limit)
{
    struct name_order *order =
        allocate_zeroed(1, sizeof *order + names->count * sizeof(struct cursor));

    for (size_t i = 0; i < names->count; i++) {
        const struct name_run *run = &names->runs[i];
        if (run->first_node < node_limit)
            order->cursors[order->count++] = (struct cursor){run, duplicate_text(run->first), 0};
    }
    for (size_t i = order->count / 2; i-- > 0;)
        sift_down(order, i);
    return order;
}

bool name_order_next(struct name_order *order, uint32_t *node)
{
    struct cursor *first = &order->cursors[0];

    if (order->count == 0)
        return false;
    *node = first->run->first_node + first->offset;
    if (++first->offset < first->run->count) {
        advance(first->run, first->name);
    } else {
        free(first->name);
        *first = order->cursors[--order->count];
    }
    sift_down(order, 0);
    return true;
}

void name_order_destroy(struct name_order *order)
{
    for (size_t i = 0; order && i < order->count; i++)
        free(order->cursors[i].name);
    free(order);
}
