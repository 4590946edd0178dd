#include "libc/heap_pages.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "process/image/page_watch.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    LARGEST_PAGED_BLOCK = 16 << 20,
    /* For the whole job, which bounds what wrong guesses waste. */
    STOCK_BYTES = 512 << 20,
    SIZES = 16,
    BLOCKS_PER_WITNESS = 16
};

/* A buffer to receive into is often the other half of a block, and is filled only later. */
static const double LEAST_USED = 0.45;

struct pages {
    char *start;
    size_t bytes;
};

/* The blocks of one size. Now and then one is left to fault, and shows how much they use. */
static struct kind {
    size_t size;
    struct pages witness;
    unsigned count;
    bool is_used;
} kinds[SIZES];

static struct pages pages_within(void *block, size_t size)
{
    uintptr_t page = (uintptr_t)getpagesize();
    uintptr_t start = roundup((uintptr_t)block, page);

    return (struct pages){(char *)start, ((uintptr_t)block + size - start) / page * page};
}

static double share_written(struct pages pages)
{
    size_t count = pages.bytes / SMALL_PAGE;
    struct page_survey survey = page_survey_begin();
    size_t written = page_survey_count_own(survey, pages.start, count);

    page_survey_end(survey);
    return (double)written / (double)count;
}

static bool is_untouched(struct pages pages)
{
    static unsigned char flags[LARGEST_PAGED_BLOCK / SMALL_PAGE];

    if (mincore(pages.start, pages.bytes, flags) != 0)
        return false;
    for (size_t i = 0; i < pages.bytes / SMALL_PAGE; i++)
        if (flags[i] & 1)
            return false;
    return true;
}

static struct pages reserve_stock(void)
{
    char *start = mmap(NULL, STOCK_BYTES + HUGE_PAGE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (start == MAP_FAILED)
        return (struct pages){start, 0};
    start = (char *)roundup((uintptr_t)start, HUGE_PAGE);
    return (struct pages){start, madvise(start, STOCK_BYTES, MADV_HUGEPAGE) == 0 ? STOCK_BYTES : 0};
}

static void fill(struct pages pages)
{
    static struct pages stock;
    static bool is_reserved;

    if (!is_reserved)
        stock = reserve_stock();
    is_reserved = true;
    if (stock.bytes < pages.bytes)
        return;

    /* The stock ends with a huge page, so what is left of it tells where the next one starts. */
    for (size_t at = stock.bytes % HUGE_PAGE; at < pages.bytes; at += HUGE_PAGE)
        *(volatile char *)(stock.start + at) = 0;
    if (mremap(stock.start, pages.bytes, pages.bytes, MREMAP_MAYMOVE | MREMAP_FIXED, pages.start) ==
        MAP_FAILED)
        die("cannot give a block of the program its pages: %s", strerror(errno));
    stock = (struct pages){stock.start + pages.bytes, stock.bytes - pages.bytes};
}

void heap_pages_offer(void *block, size_t size)
{
    if (size < LEAST_PAGED_BLOCK || size > LARGEST_PAGED_BLOCK || !page_watch_works())
        return;

    struct kind *kind = &kinds[hash_word(size) % SIZES];
    struct pages pages = pages_within(block, size);
    int own_errno = errno;

    if (kind->size != size)
        *kind = (struct kind){.size = size};
    if (kind->count % BLOCKS_PER_WITNESS == 1)
        kind->is_used = share_written(kind->witness) >= LEAST_USED;
    if (kind->count++ % BLOCKS_PER_WITNESS == 0)
        kind->witness = pages;
    else if (kind->is_used && is_untouched(pages))
        fill(pages);
    errno = own_errno;
}
