#include "compute/folding/ranges.h"

#include "base/memory.h"
#include "compute/folding/fold.h"
#include "process/image/addresses.h"

#include <string.h>
#include <sys/param.h>

bool folds_exist;

/* By increasing address. Each takes a mapping, so they are never many. */
static struct {
    struct range *items;
    size_t count, capacity;
} folded;

static size_t first_ending_after(uintptr_t address)
{
    size_t low = 0;
    size_t high = folded.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (folded.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void fold_ranges_add(const void *start, size_t bytes)
{
    size_t at = first_ending_after((uintptr_t)start);

    folded.items = make_room(folded.items, folded.count, &folded.capacity, sizeof *folded.items);
    memmove(&folded.items[at + 1], &folded.items[at], (folded.count - at) * sizeof *folded.items);
    folded.items[at] = (struct range){(uintptr_t)start, (uintptr_t)start + bytes};
    folded.count++;
    folds_exist = true;
}

void fold_ranges_remove(const void *start, size_t bytes)
{
    size_t first = first_ending_after((uintptr_t)start);
    size_t kept = first_ending_after((uintptr_t)start + bytes);

    if (first == kept)
        return;
    memmove(&folded.items[first], &folded.items[kept],
            (folded.count - kept) * sizeof *folded.items);
    folded.count -= kept - first;
}

/* The bytes from an address on that are all folded, or all not. */
struct stretch {
    size_t bytes;
    bool is_folded;
};

static struct stretch stretch_at(const char *start)
{
    uintptr_t address = (uintptr_t)start;
    size_t at = first_ending_after(address);

    if (at == folded.count)
        return (struct stretch){SIZE_MAX, false};
    if (address < folded.items[at].start)
        return (struct stretch){folded.items[at].start - address, false};
    return (struct stretch){folded.items[at].end - address, true};
}

void fold_copy(void *to, const void *from, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        struct stretch source = stretch_at((const char *)from + done);
        struct stretch target = stretch_at((char *)to + done);
        size_t part = MIN(bytes - done, MIN(source.bytes, target.bytes));

        if (!source.is_folded && !target.is_folded)
            memmove((char *)to + done, (const char *)from + done, part);
        done += part;
    }
}

bool fold_covers(const void *start, size_t bytes)
{
    size_t covered = 0;

    do {
        struct stretch stretch = stretch_at((const char *)start + covered);
        if (!stretch.is_folded)
            return false;
        covered += stretch.bytes;
    } while (covered < bytes);
    return true;
}
