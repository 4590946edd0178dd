#include "observe/analysis/roster.h"

#include "base/memory.h"

#include <stdlib.h>

void *roster_add(struct roster *roster, void *item)
{
    roster->items = make_room(roster->items, roster->count, &roster->capacity, sizeof item);
    roster->items[roster->count++] = item;
    return item;
}

struct weighed {
    double weight;
    size_t place;
    void *item;
};

static int heavier_first(const void *a, const void *b)
{
    const struct weighed *left = a;
    const struct weighed *right = b;

    if (left->weight != right->weight)
        return left->weight > right->weight ? -1 : 1;
    return left->place < right->place ? -1 : 1;
}

void roster_sort(struct roster *roster, double (*weight)(const void *item))
{
    struct weighed *all = allocate(roster->count, sizeof *all);

    for (size_t i = 0; i < roster->count; i++)
        all[i] = (struct weighed){weight(roster->items[i]), i, roster->items[i]};
    qsort(all, roster->count, sizeof *all, heavier_first);
    for (size_t i = 0; i < roster->count; i++)
        roster->items[i] = all[i].item;
    free(all);
}
