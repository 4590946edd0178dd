/*
 * Folding maps one block of memory again and again. Wholly folded allocations go further, and
 * overlap in a shared region: neither mappings nor page tables then grow with the ranks.
 */
#include "compute/folding/fold.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "compute/folding/ranges.h"
#include "compute/pace/backing.h"
#include "compute/pace/stopwatch.h"
#include "process/image/real.h"
#include "process/life.h"
#include "settings/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LEAST_REGION = 16 << 20,
    /* A process gets 65,530 mappings, so the block grows for what would take more than these. */
    MOST_MAPPINGS_PER_REGION = 4096,
    MOST_MAPPINGS_PER_PART = 64,
    /* Allocations start this far apart, as programs and MPI tell buffers by their address. */
    SLOT_SIZE = 64,
};

/* Half the address space. */
#define LARGEST_FOLD ((size_t)1 << 46)

struct region {
    char *start;
    size_t size, slots_used;
    struct allocation *free_slots;
};

struct allocation {
    char *start;
    size_t size;
    size_t users;
    struct region *region; /* NULL if it is a mapping of its own */
    struct allocation *next_free;
    char *place; /* its key in `by_place`, if it has one */
};

static struct map by_address, by_place;
static struct region *newest_region;

/* Every thread's free() looks here, and so does the free() of our own bookkeeping. */
static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* False if this thread is in here already. */
static bool lock(void)
{
    return REAL(pthread_mutex_lock)(&mutex) == 0;
}

static void *unlock_with(void *result)
{
    REAL(pthread_mutex_unlock)(&mutex);
    return result;
}

static size_t whole_pages(size_t bytes)
{
    return roundup(bytes, (size_t)getpagesize());
}

static char *reserve(size_t bytes)
{
    if (bytes > LARGEST_FOLD) {
        errno = ENOMEM;
        return NULL;
    }
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static int file_of_at_least(size_t bytes)
{
    static int file = -1;
    static size_t file_size;

    if (file < 0)
        file = memfd_create("orrery-folded", MFD_CLOEXEC);
    if (file < 0 || (bytes > file_size && ftruncate(file, (off_t)bytes) != 0))
        die("cannot make the memory that allocations fold onto: %s", strerror(errno));
    file_size = MAX(file_size, bytes);
    return file;
}

static void fold_pages(char *start, size_t bytes, size_t most_mappings)
{
    size_t block = whole_pages(MAX(settings.folding_block_size, howmany(bytes, most_mappings)));
    int file = file_of_at_least(block);

    for (size_t done = 0; done < bytes; done += block)
        if (mmap(start + done, MIN(block, bytes - done), PROT_READ | PROT_WRITE,
                 MAP_FIXED | MAP_SHARED, file, 0) == MAP_FAILED)
            die("out of memory mappings for folded memory (%s). Use larger blocks, with "
                "--cfg=smpi/shared-malloc-blocksize:BYTES, or fold whole allocations",
                strerror(errno));
    fold_ranges_add(start, bytes);
}

/*
 * A large block has room to keep allocations apart. Ranks that work on the same part of theirs at
 * once would otherwise update the same numbers again and again, until these overflow.
 */
static size_t scattered_slots(void)
{
    size_t slots = settings.folding_block_size / SLOT_SIZE;

    return slots > LEAST_REGION / SLOT_SIZE ? (size_t)1 << (63 - __builtin_clzll(slots)) : 0;
}

/* Steps of the golden ratio leave the widest gaps, and an odd one reaches each slot once. */
static size_t offset_of_slot(size_t index)
{
    size_t slots = scattered_slots();
    size_t step = (size_t)(0.6180339887 * (double)slots) | 1;

    return SLOT_SIZE * (index < slots ? index * step % slots : index);
}

static void touch(void *pages)
{
    const struct iovec *range = pages;

    madvise(range->iov_base, range->iov_len, MADV_POPULATE_WRITE);
}

/* The first few ranks would pay for all the faults of a large block, and seem slower. */
static void touch_off_the_clock(void *start, size_t bytes)
{
    struct iovec pages = {start, MIN(bytes, 2 * whole_pages(settings.folding_block_size))};

    if (settings.simulate_computation && scattered_slots() > 0 && on_simulation_thread)
        stopwatch_run_unmeasured(touch, &pages);
}

/* Older regions stay, for the allocations that are in them. */
static struct region *region_with_room(size_t bytes)
{
    struct region *old = newest_region;

    if (old && bytes <= old->size - MAX(old->slots_used, scattered_slots()) * SLOT_SIZE)
        return old;

    /* Doubling keeps regions few, but would waste an address space that has a limit. */
    size_t doubled = old && address_space_limit() == SIZE_MAX ? 2 * old->size : 0;
    size_t margin = LEAST_REGION + scattered_slots() * SLOT_SIZE;
    size_t size = whole_pages(MAX(MIN(bytes, LARGEST_FOLD) + margin, doubled));
    char *start = reserve(size);
    if (!start)
        return NULL;
    fold_pages(start, size, MOST_MAPPINGS_PER_REGION);
    touch_off_the_clock(start, size);
    newest_region = allocate_zeroed(1, sizeof *newest_region);
    newest_region->start = start;
    newest_region->size = size;
    return newest_region;
}

void *fold_scratch(size_t bytes)
{
    struct region *region = region_with_room(bytes);

    if (!region)
        die("out of address space for %zu bytes of folded memory", bytes);
    return region->start;
}

static struct allocation *record(char *start, size_t bytes, struct region *region)
{
    struct allocation *allocation = allocate(1, sizeof *allocation);

    *allocation = (struct allocation){.start = start, .size = bytes, .users = 1, .region = region};
    *map_slot(&by_address, &start, sizeof start) = allocation;
    folds_exist = true;
    backing_stop();
    return allocation;
}

static char *take_slot(struct region *region)
{
    struct allocation *released = region->free_slots;

    if (!released)
        return region->start + offset_of_slot(region->slots_used++);

    char *start = released->start;
    region->free_slots = released->next_free;
    free(released);
    return start;
}

static void *allocate_wholly(size_t bytes)
{
    struct region *region = region_with_room(MAX(bytes, SLOT_SIZE));

    return region ? record(take_slot(region), MAX(bytes, 1), region)->start : NULL;
}

static void *allocate_partly(size_t bytes, const size_t *offsets, size_t count)
{
    char *start = reserve(MAX(bytes, 1));

    if (!start)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        size_t first = whole_pages(offsets[2 * i]);
        size_t stop = offsets[2 * i + 1] - offsets[2 * i + 1] % (size_t)getpagesize();
        if (first < stop)
            fold_pages(start + first, stop - first, MOST_MAPPINGS_PER_PART);
    }
    return record(start, MAX(bytes, 1), NULL)->start;
}

static void *allocate_for_place(size_t bytes, const char *file, int line)
{
    char *place = format_text("%zu:%d:%s", bytes, line, file);
    struct allocation *allocation = map_get_text(&by_place, place);
    char *start = allocation ? allocation->start : reserve(MAX(bytes, 1));

    if (allocation)
        allocation->users++;
    if (allocation || !start) {
        free(place);
        return start;
    }
    allocation = *map_slot_text(&by_place, place) = record(start, MAX(bytes, 1), NULL);
    allocation->place = place;
    fold_ranges_add(start, allocation->size);
    return start;
}

void fold_report(bool has_measured)
{
    if (folds_exist && has_measured)
        say("orrery: note: folded memory stays in the caches, so code that waits for memory was "
            "measured too fast, perhaps severalfold. Compare a small run with "
            "--cfg=smpi/shared-malloc:no");
}

void *fold_allocate(size_t bytes)
{
    return lock() ? unlock_with(allocate_wholly(bytes)) : NULL;
}

void *fold_allocate_partly(size_t bytes, const size_t *offsets, size_t count)
{
    return lock() ? unlock_with(allocate_partly(bytes, offsets, count)) : NULL;
}

void *fold_allocate_for_place(size_t bytes, const char *file, int line)
{
    return lock() ? unlock_with(allocate_for_place(bytes, file, line)) : NULL;
}

size_t fold_size_of(const void *block)
{
    if (!lock())
        return 0;

    const struct allocation *allocation = unlock_with(map_get(&by_address, &block, sizeof block));
    return allocation ? allocation->size : 0;
}

static void forget(struct allocation *allocation)
{
    map_remove(&by_address, &allocation->start, sizeof allocation->start);
    if (allocation->region) {
        allocation->next_free = allocation->region->free_slots;
        allocation->region->free_slots = allocation;
        return;
    }
    if (allocation->place)
        map_remove(&by_place, allocation->place, strlen(allocation->place));
    fold_ranges_remove(allocation->start, allocation->size);
    munmap(allocation->start, allocation->size);
    free(allocation->place);
    free(allocation);
}

bool fold_release(void *block)
{
    if (!lock())
        return false;

    struct allocation *allocation = map_get(&by_address, &block, sizeof block);
    bool is_ours = allocation != NULL;
    if (is_ours && --allocation->users == 0)
        forget(allocation);
    unlock_with(NULL);
    return is_ours;
}
