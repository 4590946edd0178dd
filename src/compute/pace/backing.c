#include "compute/pace/backing.h"

#include "base/memory.h"
#include "base/system/control_groups.h"
#include "process/image/real.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/resource.h>

enum {
    FEWEST_FAULTS = 64,
    MOST_BYTES = 64 << 20,
    /* The kernel tells the order of the blocks that it gives back, or else a huge number. */
    HIGHEST_ORDER = 20
};

/* Seconds. A shorter stint cannot have had many faults. */
static const double SHORTEST_STINT = 100e-6, SHORTEST_FAULT = 0.25e-6;

static atomic_bool host_takes_pages;

void backing_start(void)
{
    double order = kernel_file_number(
        kernel_file_read("/sys/module/page_reporting/parameters", "page_reporting_order"), "", -1);

    host_takes_pages = order >= 0 && order <= HIGHEST_ORDER && address_space_limit() == SIZE_MAX;
}

void backing_stop(void)
{
    host_takes_pages = false;
}

/* A job that only frees and allocates again finds its own pages. */
size_t backing_bytes_between(struct page_use earlier, struct page_use later, double seconds)
{
    /* Any more were the simulation's own, before the stint. */
    long faults = MIN(later.faults - earlier.faults, (long)(seconds / SHORTEST_FAULT));

    if (faults < FEWEST_FAULTS || later.peak_bytes == earlier.peak_bytes)
        return 0;
    return MIN((size_t)faults * SMALL_PAGE, (size_t)MOST_BYTES);
}

static struct page_use present_use(void)
{
    struct rusage use;

    REAL(getrusage)(RUSAGE_THREAD, &use);
    return (struct page_use){use.ru_minflt, 1024 * use.ru_maxrss};
}

void backing_prepare(struct backing *self, double seconds)
{
    if (!host_takes_pages || seconds < SHORTEST_STINT)
        return;

    struct page_use earlier = self->latest;
    self->latest = present_use();

    size_t bytes = backing_bytes_between(earlier, self->latest, seconds);
    if (bytes == 0)
        return;

    int own_errno = errno;
    if (!self->room)
        self->room = reserve_zeroed(1, MOST_BYTES);
    madvise(self->room, bytes, MADV_POPULATE_WRITE);
    madvise(self->room, bytes, MADV_DONTNEED);
    self->latest.faults = present_use().faults;
    errno = own_errno;
}
