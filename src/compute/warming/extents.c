#include "compute/warming/extents.h"

#include <string.h>
#include <sys/param.h>

/* Of the items, from the first to before the last. */
struct slice {
    size_t first, last;
};

/* Those that overlap the range or touch it. */
static struct slice slice_at(const struct extents *self, struct range range)
{
    size_t first = 0;

    for (size_t high = self->count; first < high;) {
        size_t middle = (first + high) / 2;

        if (self->items[middle].end < range.start)
            first = middle + 1;
        else
            high = middle;
    }

    size_t last = first;
    while (last < self->count && self->items[last].start <= range.end)
        last++;
    return (struct slice){first, last};
}

static bool replace(struct extents *self, struct slice old, const struct range *parts, size_t count)
{
    size_t total = self->count - (old.last - old.first) + count;

    if (total > MOST_EXTENTS)
        return false;
    for (size_t i = old.first; i < old.last; i++)
        self->bytes -= self->items[i].end - self->items[i].start;
    if (total != self->count)
        memmove(self->items + old.first + count, self->items + old.last,
                (self->count - old.last) * sizeof *self->items);
    for (size_t i = 0; i < count; i++) {
        self->items[old.first + i] = parts[i];
        self->bytes += parts[i].end - parts[i].start;
    }
    self->count = total;
    return true;
}

bool extents_add(struct extents *self, struct range added)
{
    if (added.start >= added.end)
        return true;

    struct slice met = slice_at(self, added);
    if (met.first < met.last) {
        added.start = MIN(added.start, self->items[met.first].start);
        added.end = MAX(added.end, self->items[met.last - 1].end);
    }
    return replace(self, met, &added, 1);
}

bool extents_cut(struct extents *self, struct range cut)
{
    struct slice met = slice_at(self, cut);
    struct range kept[2];
    size_t count = 0;

    if (cut.start >= cut.end || met.first == met.last)
        return true;
    if (self->items[met.first].start < cut.start)
        kept[count++] = (struct range){self->items[met.first].start, cut.start};
    if (self->items[met.last - 1].end > cut.end)
        kept[count++] = (struct range){cut.end, self->items[met.last - 1].end};
    return replace(self, met, kept, count);
}
