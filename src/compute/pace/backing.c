#include "compute/pace/backing.h"

#include "base/memory.h"
#include "base/signal_mask.h"
#include "base/system/control_groups.h"
#include "base/system/real_cores.h"
#include "base/valgrind.h"
#include "compute/pace/fragments.h"
#include "compute/pace/stopwatch.h"
#include "process/image/real.h"
#include "process/peak_memory.h"
#include "settings/settings.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* A little more than a core can take between two ticks. */
    STOCK_FOR_A_CORE = 16 << 20,
    STOCK_OVER_GROWTH = 4,
    /* A first guess, which fragments_usable() raises. */
    MEMORY_OVER_UNUSABLE_FRAGMENTS = 256,
    /* The kernel tells the order of the blocks that it gives back, or else a huge number. */
    HIGHEST_ORDER = 20
};

/* Seconds. A shorter stint cannot have taken many pages. */
static const double SHORTEST_STINT = 100e-6;

/* Seconds. Fragments that others have left may join up again, or be taken. */
static const double LIFE_OF_COUNT = 0.05;

/* Seconds. The kernel rounds it up to its own next tick. */
static const double SHORTEST_PAUSE = 1e-3;

/* Bytes, between two pauses. */
static const double LEAST_GROWTH = 256 << 10;

static atomic_bool is_kept;
static size_t memory_bytes, largest_stock;
static char *_Atomic room;
static atomic_size_t room_used;

/* The job's bytes in small pages: when it first computed, and when our fragments will run out. */
static atomic_size_t first_size, stocked_size;

/* The same for those that the machine had anyway. */
static atomic_size_t provided_size;
static struct fragment_count fragments;

static bool host_takes_pages(void)
{
    double order = kernel_file_number(
        kernel_file_read("/sys/module/page_reporting/parameters", "page_reporting_order"), "", -1);

    return order >= 0 && order <= HIGHEST_ORDER;
}

void backing_start(void)
{
    if (!settings.simulate_computation || !host_takes_pages() || address_space_limit() < SIZE_MAX ||
        RUNNING_ON_VALGRIND)
        return;
    memory_bytes = (size_t)REAL(sysconf)(_SC_PHYS_PAGES) * SMALL_PAGE;
    largest_stock = STOCK_FOR_A_CORE * real_core_count();
    fragments.unusable = memory_bytes / MEMORY_OVER_UNUSABLE_FRAGMENTS;
    fragments_start();
    is_kept = true;
}

void backing_stop(void)
{
    is_kept = false;
}

bool backing_is_kept(void)
{
    return is_kept;
}

static size_t size_to_cover(size_t size)
{
    size_t first = 0;

    if (atomic_compare_exchange_strong(&first_size, &first, size) || size < first)
        return size;
    return size + MIN(STOCK_OVER_GROWTH * (size - first), largest_stock);
}

static size_t size_provided_for(size_t size)
{
    static atomic_flag is_counting = ATOMIC_FLAG_INIT;
    static size_t size_at_count;
    static double counted_at;

    if (atomic_flag_test_and_set(&is_counting))
        return provided_size;

    double now = stopwatch_wall_time();
    if (now - counted_at > LIFE_OF_COUNT || size >= size_at_count + HUGE_PAGE) {
        int own_errno = errno;

        provided_size = size + fragments_usable(&fragments, size, free_memory_now());
        size_at_count = size;
        counted_at = now;
        errno = own_errno;
    }
    atomic_flag_clear(&is_counting);
    return provided_size;
}

static bool is_low_for(size_t size)
{
    size_t wanted = size_to_cover(size);

    return wanted >= MAX(size, stocked_size) + HUGE_PAGE && wanted > size_provided_for(size);
}

bool backing_is_low(void)
{
    return is_kept && is_low_for((size_t)job_small_page_bytes());
}

/* Not at the start: it would take the addresses near the program's copies, which patches need. */
static bool reserve_room(void)
{
    size_t bytes = memory_bytes + HUGE_PAGE;
    char *none = NULL;
    char *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (start == MAP_FAILED)
        return false;
    madvise(start, bytes, MADV_DONTDUMP);
    if (madvise(start, bytes, MADV_NOHUGEPAGE) != 0 ||
        !atomic_compare_exchange_strong(&room, &none, (char *)roundup((uintptr_t)start, HUGE_PAGE)))
        munmap(start, bytes);
    return room != NULL;
}

static void add_blocks(void)
{
    size_t size = (size_t)job_small_page_bytes();
    size_t wanted = size_to_cover(size);
    size_t stocked = stocked_size;

    while (wanted >= MAX(size, stocked) + HUGE_PAGE) {
        if (!atomic_compare_exchange_weak(&stocked_size, &stocked, MAX(size, stocked) + HUGE_PAGE))
            continue;

        size_t offset = atomic_fetch_add(&room_used, HUGE_PAGE);
        if (offset + HUGE_PAGE <= memory_bytes)
            fragments_add_block(room + offset);
    }
}

/* Another handler would take this for the program's code, and its time for the burst's. */
void backing_refill(void)
{
    int own_errno = errno;
    sigset_t usual = signal_mask_block_all();

    if (room || reserve_room())
        add_blocks();
    else
        backing_stop();
    signal_mask_restore(&usual);
    errno = own_errno;
}

static void refill(void *unused)
{
    (void)unused;
    backing_refill();
}

void backing_refill_at_home(void)
{
    if (backing_is_low())
        stopwatch_run_unmeasured(refill, NULL);
}

double backing_next_pause(double longest)
{
    static double pause;
    static double latest_size;

    if (!is_kept)
        return longest;

    double size = job_small_page_bytes();
    bool has_grown = size > latest_size + LEAST_GROWTH;
    pause = has_grown ? SHORTEST_PAUSE : fmin(longest, 2 * pause + SHORTEST_PAUSE);
    latest_size = size;
    return pause;
}

/* To ask for the job's size takes a few percent of a short stint. */
void backing_after_stint(struct stint stint)
{
    static _Atomic double latest_size;
    static _Atomic double steady_until;

    if (stint.seconds < SHORTEST_STINT || !is_kept || stint.ended_at < steady_until)
        return;

    double size = job_small_page_bytes();
    if (atomic_exchange(&latest_size, size) == size)
        steady_until = stint.ended_at + SHORTEST_PAUSE;
    if (is_low_for((size_t)size))
        backing_refill();
}
