/* Misuses the pools in six ways, for memcheck.sh. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALL = 64,
    LARGE = 5000
};

/* The compiler must keep each access to a block, and on its own line. */
static COLD volatile char *take_unwritten(size_t size)
{
    return pool_take(size);
}

static volatile char *take(size_t size)
{
    return memset((void *)take_unwritten(size), 1, size);
}

static void give(volatile char *block, size_t size)
{
    pool_give((void *)block, size);
}

/* Enough that blocks are used again. */
static void churn(void)
{
    for (size_t turn = 0; turn < 20000; turn++) {
        size_t size = turn % 2 ? SMALL : turn % LARGE;

        give(take(size), size);
    }
}

int main(void)
{
    churn();
    volatile char *small = take(SMALL);
    volatile char *large = take(LARGE);
    give(small, SMALL);
    give(large, LARGE);
    volatile char *next = take(SMALL);
    volatile char *fresh = take_unwritten(SMALL);

    next[0] = small[0];        /* read after give */
    small[SMALL - 1] = 2;      /* write after give */
    large[100] = 2;            /* large */
    next[SMALL] = 2;           /* past the end */
    give(small, SMALL);        /* given twice */
    if (fresh[SMALL - 1] == 7) /* never written */
        abort();
    return EXIT_SUCCESS;
}
