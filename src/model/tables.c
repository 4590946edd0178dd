#include "model/tables.h"

#include "base/memory.h"

#include <sys/param.h>

enum {
    FEWEST_RANKS = 256,
    /* Bounds what tables that stay nearly empty can waste. */
    ROOM = 4 * HUGE_PAGE
};

static char *next;
static size_t left;

void tables_expect_ranks(size_t count)
{
    if (count < FEWEST_RANKS)
        return;
    next = reserve_huge_pages(ROOM);
    left = ROOM;
}

void *table_reserve(size_t count, size_t size)
{
    if (count == 0 || count > left / size)
        return reserve_zeroed(count, size);

    size_t bytes = roundup(count * size, CACHE_LINE);
    next += bytes;
    left -= bytes;
    return next - bytes;
}
