#include "base/memory.h"

#include "base/leak_roots.h"
#include "base/message.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

enum {
    POOL_LARGE_LIMIT = 64 << 10,
    FIRST_CHUNK = 256 << 10,
    HUGE_PAGE = 2 << 20,
    LATER_CHUNK = 32 << 20,
};

struct pool_block *pool_small_blocks[POOL_SMALL_LIMIT / POOL_GRAIN + 1];
static struct pool_block *pool_large_blocks[POOL_LARGE_LIMIT / POOL_SMALL_LIMIT + 1];

static struct {
    char *next, *end;
} chunk;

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

struct sparse_array sparse_array_create(size_t count, size_t item_size)
{
    char **blocks = reserve_zeroed(howmany(count, SPARSE_BLOCK_ITEMS), sizeof *blocks);

    return (struct sparse_array){blocks, item_size};
}

/* A small job stays in its first chunk. A large one gains from fewer faults and TLB misses. */
static void start_chunk(void)
{
    if (!chunk.next) {
        chunk.next = reserve_zeroed(1, FIRST_CHUNK);
        chunk.end = chunk.next + FIRST_CHUNK;
        return;
    }
    char *start = reserve_zeroed(1, LATER_CHUNK + HUGE_PAGE);
    chunk.next = start + (-(uintptr_t)start & (HUGE_PAGE - 1));
    chunk.end = chunk.next + LATER_CHUNK;
    madvise(chunk.next, LATER_CHUNK, MADV_HUGEPAGE);
}

static void *carve(size_t size)
{
    if ((size_t)(chunk.end - chunk.next) < size)
        start_chunk();
    chunk.next += size;
    return chunk.next - size;
}

static size_t round_up(size_t size, size_t grain)
{
    return (size + grain - 1) / grain * grain;
}

/* Under AddressSanitizer nothing is pooled, so that it sees each block's life. */
static struct pool_block **large_pool(size_t size)
{
    if (!POOL_IS_SMALL(1) || size > POOL_LARGE_LIMIT)
        return NULL;
    return &pool_large_blocks[round_up(size, POOL_SMALL_LIMIT) / POOL_SMALL_LIMIT];
}

void *pool_take_slowly(size_t size)
{
    if (POOL_IS_SMALL(size))
        return carve(round_up(size ? size : 1, POOL_GRAIN));

    struct pool_block **pool = large_pool(size);
    if (!pool)
        return allocate(1, size);
    if (!*pool)
        return carve(round_up(size, POOL_SMALL_LIMIT));
    struct pool_block *block = *pool;
    *pool = block->next;
    return block;
}

void pool_give_slowly(void *block, size_t size)
{
    struct pool_block **pool = large_pool(size);
    struct pool_block *freed = block;

    if (!pool) {
        free(block);
        return;
    }
    freed->next = *pool;
    *pool = freed;
}
