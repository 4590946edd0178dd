#include "base/memory.h"

#include "base/leak_roots.h"
#include "base/message.h"
#include "base/valgrind.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

enum {
    FIRST_CHUNK = 256 << 10,
    LATER_CHUNK = 32 << 20,
    QUARANTINED_BLOCKS = 1024,
};

struct pool_watch {
    struct pool_block *small_blocks[POOL_SMALL_SIZES];
    /* A block waits before it is used again, or a stale pointer would at once be valid. */
    struct held {
        struct pool_block *block;
        size_t size;
    } quarantine[QUARANTINED_BLOCKS];
    size_t given;
};

struct memory_pool simulation_pool;

size_t address_space_limit(void)
{
    struct rlimit all = {.rlim_cur = RLIM_INFINITY};
    struct rlimit writable = all;

    getrlimit(RLIMIT_AS, &all);
    getrlimit(RLIMIT_DATA, &writable);
    return MIN(all.rlim_cur, writable.rlim_cur);
}

static COLD _Noreturn void die_of_shortage(double bytes)
{
    size_t limit = address_space_limit();

    if (limit != SIZE_MAX)
        die("out of memory: no room for %.0f more bytes in the %zu KiB that ulimit -v or -d "
            "allows all ranks together. Raise that limit, or use fewer ranks (-np)",
            bytes, limit >> 10);
    die("out of memory: no room for %.0f more bytes. Use fewer ranks (-np), or fold large "
        "arrays with --cfg=smpi/auto-shared-malloc-thresh:BYTES",
        bytes);
}

static void *checked(void *block, size_t count, size_t size)
{
    if (!block)
        die_of_shortage((double)count * (double)size);
    return block;
}

void *allocate(size_t count, size_t size)
{
    return reallocate(NULL, count, size);
}

void *allocate_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1), count, size);
}

void *reallocate(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size ? size : 1), count, size);
}

void *duplicate(const void *items, size_t count, size_t size)
{
    void *copy = allocate(count, size);

    if (count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

char *duplicate_text(const char *text)
{
    return duplicate(text, strlen(text) + 1, 1);
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text, strlen(format), 1);
}

void *make_room(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count < 4 ? 8 : 2 * count;
    return reallocate(items, *capacity, size);
}

void *make_zeroed_room(void *items, size_t index, size_t *capacity, size_t size)
{
    size_t old = *capacity;

    if (index < old)
        return items;
    *capacity = 2 * index + 1;
    items = reallocate(items, *capacity, size);
    memset((char *)items + old * size, 0, (*capacity - old) * size);
    return items;
}

void *reserve_zeroed(size_t count, size_t size)
{
    size_t bytes = 0;
    void *block = MAP_FAILED;

    if (!__builtin_mul_overflow(count, size, &bytes))
        block = mmap(NULL, bytes ? bytes : 1, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    leak_roots_note(checked(block == MAP_FAILED ? NULL : block, count, size), bytes);
    return block;
}

void *reserve_huge_pages(size_t bytes)
{
    char *start = reserve_zeroed(1, bytes + HUGE_PAGE);

    start += -(uintptr_t)start % HUGE_PAGE;
    madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

void *reserve_hash_table(size_t count, size_t size)
{
    const size_t least_huge = (size_t)2 * HUGE_PAGE;
    const size_t most_huge = (size_t)8 * HUGE_PAGE;

    if (count < least_huge / size || count > most_huge / size)
        return reserve_zeroed(count, size);
    return reserve_huge_pages(roundup(count * size, HUGE_PAGE));
}

void *reserve_touched(size_t count, size_t size)
{
    void *table = reserve_zeroed(count, size);

    madvise(table, count * size, MADV_POPULATE_WRITE);
    return table;
}

struct sparse_array sparse_array_create(size_t count, size_t item_size)
{
    char **blocks = reserve_zeroed(howmany(count, SPARSE_BLOCK_ITEMS), sizeof *blocks);

    return (struct sparse_array){blocks, item_size};
}

/* A small job stays in its first chunk. A large one gains from fewer faults and TLB misses. */
static void start_chunk(struct memory_pool *pool)
{
    size_t bytes = pool->next ? LATER_CHUNK : FIRST_CHUNK;

    pool->next = pool->next ? reserve_huge_pages(bytes) : reserve_zeroed(1, bytes);
    pool->end = pool->next + bytes;
    /* Of valgrind's tools, only memcheck answers. */
    if (VALGRIND_MAKE_MEM_NOACCESS(pool->next, bytes) != 0 && !pool->watch)
        pool->watch = allocate_zeroed(1, sizeof *pool->watch);
}

static void *carve(struct memory_pool *pool, size_t size)
{
    if (size % CACHE_LINE == 0)
        pool->next += -(uintptr_t)pool->next % CACHE_LINE;
    if ((size_t)(pool->end - pool->next) < size)
        start_chunk(pool);
    pool->next += size;
    return pool->next - size;
}

static size_t round_up(size_t size, size_t grain)
{
    return (size + grain - 1) / grain * grain;
}

/* Under AddressSanitizer nothing is pooled, so that it sees each block's life. */
static bool is_pooled(size_t size)
{
    return POOL_IS_SMALL(1) && size <= POOL_LARGE_LIMIT;
}

static size_t block_size(size_t size)
{
    return POOL_IS_SMALL(size) ? round_up(size ? size : 1, POOL_GRAIN)
                               : round_up(size, POOL_SMALL_LIMIT);
}

static struct pool_block **slow_list(struct memory_pool *pool, size_t size)
{
    struct pool_block **small_blocks = pool->watch ? pool->watch->small_blocks : pool->small_blocks;

    if (POOL_IS_SMALL(size))
        return &small_blocks[block_size(size) / POOL_GRAIN];
    return &pool->large_blocks[block_size(size) / POOL_SMALL_LIMIT];
}

static void *pop(struct pool_block **list)
{
    struct pool_block *block = *list;

    *list = block->next;
    return block;
}

static void push(struct pool_block **list, struct pool_block *block)
{
    block->next = *list;
    *list = block;
}

/* Only the bytes that were asked for can be reached, and a gap follows each block. */
static COLD void *take_watched(struct memory_pool *pool, size_t size)
{
    struct pool_block **list = slow_list(pool, size);
    void *block = *list;

    if (block) {
        (void)VALGRIND_MAKE_MEM_DEFINED(block, sizeof **list);
        pop(list);
        (void)VALGRIND_MAKE_MEM_NOACCESS(block, sizeof **list);
    } else {
        block = carve(pool, block_size(size) + POOL_GRAIN);
    }
    (void)VALGRIND_MAKE_MEM_UNDEFINED(block, size);
    return block;
}

static COLD void give_watched(struct memory_pool *pool, void *block, size_t size)
{
    struct held *oldest = &pool->watch->quarantine[pool->watch->given++ % QUARANTINED_BLOCKS];

    if (oldest->block) {
        (void)VALGRIND_MAKE_MEM_UNDEFINED(oldest->block, sizeof *oldest->block);
        push(slow_list(pool, oldest->size), oldest->block);
        (void)VALGRIND_MAKE_MEM_NOACCESS(oldest->block, sizeof *oldest->block);
    }
    (void)VALGRIND_CHECK_MEM_IS_ADDRESSABLE(block, size);
    (void)VALGRIND_MAKE_MEM_NOACCESS(block, size);
    *oldest = (struct held){block, size};
}

void *pool_take_slowly(struct memory_pool *pool, size_t size)
{
    if (!is_pooled(size))
        return allocate(1, size);
    if (UNLIKELY(!pool->next))
        start_chunk(pool);
    if (UNLIKELY(pool->watch))
        return take_watched(pool, size);

    struct pool_block **list = slow_list(pool, size);
    return *list ? pop(list) : carve(pool, block_size(size));
}

void pool_give_slowly(struct memory_pool *pool, void *block, size_t size)
{
    if (!is_pooled(size))
        free(block);
    else if (UNLIKELY(pool->watch))
        give_watched(pool, block, size);
    else
        push(slow_list(pool, size), block);
}
