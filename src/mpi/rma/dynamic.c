/* The memory that is attached to a dynamic window. */
#include "base/memory.h"
#include "mpi/calls.h"
#include "mpi/rma/win.h"

struct region {
    uintptr_t start, end;
};

/* In the order of their addresses. None overlaps another. */
struct regions {
    size_t count, capacity;
    struct region items[];
};

/* How many regions start at or before the address. */
static size_t count_up_to(const struct regions *regions, uintptr_t address)
{
    size_t low = 0;
    size_t high = regions ? regions->count : 0;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (regions->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool win_has_attached(const struct win *win, uintptr_t address)
{
    size_t before = count_up_to(win->regions, address);

    return before > 0 && address < win->regions->items[before - 1].end;
}

static struct regions *with_room(struct regions *regions)
{
    size_t count = regions ? regions->count : 0;
    size_t capacity = 2 * count + 1;

    if (regions && count < regions->capacity)
        return regions;
    regions = reallocate(regions, 1, sizeof *regions + capacity * sizeof(struct region));
    regions->count = count;
    regions->capacity = capacity;
    return regions;
}

static int check_dynamic(struct rank *self, const struct win *win)
{
    return check_flavor(self, win, MPI_WIN_FLAVOR_DYNAMIC, "MPI_Win_create_dynamic");
}

int mpi_win_attach(struct rank *self, struct win *win, void *base, MPI_Aint size)
{
    const struct region region = {(uintptr_t)base, (uintptr_t)base + (uintptr_t)size};
    int error = check_dynamic(self, win);

    if (!error)
        error = check_not_negative(self, MPI_ERR_SIZE, "size", size);
    if (!error)
        error = check_array(self, "base", base, size);
    if (error)
        return error;

    struct regions *regions = win->regions = with_room(win->regions);
    size_t at = count_up_to(regions, region.start);
    if (win_has_attached(win, region.start) ||
        (at < regions->count && regions->items[at].start < region.end))
        return FAIL(self, MPI_ERR_RMA_ATTACH, "the %ld bytes at base %p overlap attached memory",
                    (long)size, base);
    memmove(&regions->items[at + 1], &regions->items[at], (regions->count - at) * sizeof region);
    regions->items[at] = region;
    regions->count++;
    return MPI_SUCCESS;
}

int mpi_win_detach(struct rank *self, struct win *win, const void *base)
{
    struct regions *regions = win->regions;
    size_t after = count_up_to(regions, (uintptr_t)base);
    int error = check_dynamic(self, win);

    if (error)
        return error;
    if (after == 0 || regions->items[after - 1].start != (uintptr_t)base)
        return FAIL(self, MPI_ERR_BASE, "base is %p, at which no memory is attached", base);
    memmove(&regions->items[after - 1], &regions->items[after],
            (regions->count - after) * sizeof(struct region));
    regions->count--;
    return MPI_SUCCESS;
}
