/* Allocation that stops the job with a message rather than return NULL. */
#ifndef ORRERY_BASE_MEMORY_H
#define ORRERY_BASE_MEMORY_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

/* Release these with free(). */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *allocate_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) void *duplicate(const void *items, size_t count, size_t size);
__attribute__((returns_nonnull)) char *duplicate_text(const char *text);
__attribute__((returns_nonnull)) PRINTF_LIKE(1, 2) char *format_text(const char *format, ...);

/* Returns the array, moved if need be, with room for one item more than `count`. */
__attribute__((returns_nonnull)) void *make_room(void *items, size_t count, size_t *capacity,
                                                 size_t size);

/* The same for an array by index, whose new items are zero: it then has the one at `index`. */
__attribute__((returns_nonnull)) void *make_zeroed_room(void *items, size_t index, size_t *capacity,
                                                        size_t size);

/* What `ulimit -v` and `ulimit -d` let the job map, in bytes. SIZE_MAX without a limit. */
size_t address_space_limit(void);

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_READ 22 /* both from Linux 5.14 */
#define MADV_POPULATE_WRITE 23
#endif

/* Zeroed address space that costs memory only where it is touched. It is never released. */
__attribute__((returns_nonnull)) void *reserve_zeroed(size_t count, size_t size);

/* The same in huge pages, where the system gives them. */
__attribute__((returns_nonnull)) void *reserve_huge_pages(size_t bytes);

/*
 * The same for a table that is read and written at random. Up to 16 MiB may be wasted. Touch each
 * item before it is read.
 */
__attribute__((returns_nonnull)) void *reserve_hash_table(size_t count, size_t size);

/* A small table, all of whose pages are there. It is never released. */
__attribute__((returns_nonnull)) void *reserve_touched(size_t count, size_t size);

/* A page that is read first faults twice, and the second fault interrupts all the job's threads. */
static inline void touch_as_writer(void *item)
{
    __atomic_fetch_or((volatile char *)item, 0, __ATOMIC_RELAXED);
}

/*
 * A zeroed array that costs even address space only near the items that are used, for the hosts
 * and links of a large platform. Items never move, and are never released.
 */
struct sparse_array {
    char **blocks;
    size_t item_size;
};

enum {
    SPARSE_BLOCK_ITEMS = 1024
};

struct sparse_array sparse_array_create(size_t count, size_t item_size);

static inline void *sparse_array_at(const struct sparse_array *array, size_t index)
{
    char **block = &array->blocks[index / SPARSE_BLOCK_ITEMS];

    if (UNLIKELY(!*block))
        *block = reserve_zeroed(SPARSE_BLOCK_ITEMS, array->item_size);
    return *block + index % SPARSE_BLOCK_ITEMS * array->item_size;
}

enum {
    HUGE_PAGE = 2 << 20
};

/*
 * Pools, for the objects that each message needs. A block is aligned to POOL_GRAIN and is not
 * zeroed. It goes back with the size that it was taken with.
 */
enum {
    POOL_GRAIN = 16,
    POOL_SMALL_LIMIT = 1024,
    POOL_LARGE_LIMIT = 64 << 10,
    POOL_SMALL_SIZES = POOL_SMALL_LIMIT / POOL_GRAIN + 1
};

struct pool_block {
    struct pool_block *next;
};

/* For one thread at a time. Zero is an empty one. */
struct memory_pool {
    /* Under memcheck the small lists stay empty, so that the slow paths announce each block. */
    _Alignas(CACHE_LINE) struct pool_watch *watch;
    struct pool_block *small_blocks[POOL_SMALL_SIZES];
    struct pool_block *large_blocks[POOL_LARGE_LIMIT / POOL_SMALL_LIMIT + 1];
    char *next, *end; /* of the latest chunk */
};

__attribute__((returns_nonnull)) void *pool_take_slowly(struct memory_pool *pool, size_t size);
void pool_give_slowly(struct memory_pool *pool, void *block, size_t size);

#if defined(__SANITIZE_ADDRESS__)
#define POOL_IS_SMALL(size) 0
#else
#define POOL_IS_SMALL(size) ((size) <= POOL_SMALL_LIMIT)
#endif

static inline void *pool_take_from(struct memory_pool *pool, size_t size)
{
    size_t grains = (size + POOL_GRAIN - 1) / POOL_GRAIN;

    if (!POOL_IS_SMALL(size) || UNLIKELY(!pool->small_blocks[grains]))
        return pool_take_slowly(pool, size);
    struct pool_block *block = pool->small_blocks[grains];
    pool->small_blocks[grains] = block->next;
    /* Freed blocks lie anywhere, and the next taker would wait for this one's line. */
    __builtin_prefetch(block->next, 1);
    if (size > CACHE_LINE)
        __builtin_prefetch((void *)((uintptr_t)block->next + CACHE_LINE), 1);
    return block;
}

static inline void pool_give_to(struct memory_pool *pool, void *memory, size_t size)
{
    size_t grains = (size + POOL_GRAIN - 1) / POOL_GRAIN;
    struct pool_block *block = memory;

    if (!POOL_IS_SMALL(size) || UNLIKELY(pool->watch)) {
        pool_give_slowly(pool, memory, size);
        return;
    }
    block->next = pool->small_blocks[grains];
    pool->small_blocks[grains] = block;
}

/* Only for the simulation's thread. */
extern __attribute__((visibility("hidden"))) struct memory_pool simulation_pool;

static inline void *pool_take(size_t size)
{
    return pool_take_from(&simulation_pool, size);
}

static inline void pool_give(void *memory, size_t size)
{
    pool_give_to(&simulation_pool, memory, size);
}

#endif
