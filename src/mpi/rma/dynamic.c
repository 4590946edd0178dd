/* The memory that is attached to a dynamic window. */
#include "base/memory.h"
#include "base/message.h"
#include "mpi/calls/one_sided.h"
#include "mpi/rma/win.h"

#include <search.h>
#include <stdlib.h>

struct region {
    uintptr_t start, end;
};

struct regions {
    void *tree;       /* of those that have bytes. None overlaps another */
    struct map empty; /* from an address to how many regions of no bytes are there */
};

/* Regions that overlap are equal. */
static int compare_regions(const void *left, const void *right)
{
    const struct region *a = left;
    const struct region *b = right;

    return (a->start >= b->end) - (a->end <= b->start);
}

static struct region *overlapping(const struct win *win, uintptr_t start, uintptr_t end)
{
    const struct region wanted = {start, end};
    void *node = win->regions ? tfind(&wanted, &win->regions->tree, compare_regions) : NULL;

    return node ? *(struct region **)node : NULL;
}

bool win_has_attached(const struct win *win, uintptr_t address)
{
    return overlapping(win, address, address + 1) != NULL;
}

static void add(struct regions *regions, struct region region)
{
    if (region.start == region.end) {
        void **count = map_slot(&regions->empty, &region.start, sizeof region.start);
        *count = (void *)((uintptr_t)*count + 1);
    } else if (!tsearch(duplicate(&region, 1, sizeof region), &regions->tree, compare_regions)) {
        die("out of memory for a region of a dynamic window");
    }
}

/* False if there is none. */
static bool remove_empty(struct regions *regions, uintptr_t start)
{
    uintptr_t count = (uintptr_t)map_remove(&regions->empty, &start, sizeof start);

    if (count > 1)
        *map_slot(&regions->empty, &start, sizeof start) = (void *)(count - 1);
    return count > 0;
}

void win_detach_all(struct win *win)
{
    if (!win->regions)
        return;
    tdestroy(win->regions->tree, free);
    map_destroy(&win->regions->empty, NULL);
    free(win->regions);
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

    if (overlapping(win, region.start, size > 0 ? region.end : region.start + 1))
        return FAIL(self, MPI_ERR_RMA_ATTACH, "the %ld bytes at base %p overlap attached memory",
                    (long)size, base);
    if (!win->regions)
        win->regions = allocate_zeroed(1, sizeof *win->regions);
    add(win->regions, region);
    return MPI_SUCCESS;
}

int mpi_win_detach(struct rank *self, struct win *win, const void *base)
{
    uintptr_t start = (uintptr_t)base;
    struct region *region = overlapping(win, start, start + 1);
    int error = check_dynamic(self, win);

    if (error)
        return error;
    if (region && region->start == start) {
        tdelete(region, &win->regions->tree, compare_regions);
        free(region);
    } else if (!win->regions || !remove_empty(win->regions, start)) {
        return FAIL(self, MPI_ERR_BASE, "base is %p, at which no memory is attached", base);
    }
    return MPI_SUCCESS;
}
