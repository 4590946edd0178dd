#include "libc/heap_blocks.h"

#include "base/ranges/spans.h"
#include "process/image/real.h"
#include "process/life.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct listed {
    struct span span;
    uintptr_t site;
};

bool heap_blocks_are_listed;

static struct spans blocks;
static atomic_flag is_in_use = ATOMIC_FLAG_INIT;
static _Thread_local volatile bool is_mine __attribute__((tls_model("initial-exec")));
static void (*tell_release)(struct heap_block block);
static __typeof__(malloc) *real_malloc;
static __typeof__(free) *real_free;

/*
 * Not a mutex, whose functions are stand-ins that may allocate. False in a signal's handler that
 * has interrupted the list's use, and must then do without it.
 */
static bool lock(void)
{
    if (is_mine)
        return false;
    is_mine = true;
    while (atomic_flag_test_and_set(&is_in_use))
        continue;
    return true;
}

static void unlock(void)
{
    atomic_flag_clear(&is_in_use);
    is_mine = false;
}

/* Another thread may have held the lock at the fork. */
static void stop_in_child(void)
{
    heap_blocks_are_listed = false;
}

void heap_blocks_start(void (*on_release)(struct heap_block block))
{
    tell_release = on_release;
    real_malloc = REAL(malloc);
    real_free = REAL(free);
    pthread_atfork(NULL, NULL, stop_in_child);
    heap_blocks_are_listed = true;
}

static struct listed *listed_at(uintptr_t address)
{
    return (struct listed *)spans_find(&blocks, address, address + 1, NULL, NULL);
}

static struct heap_block describe(const struct listed *listed)
{
    if (!listed)
        return (struct heap_block){0};
    return (struct heap_block){listed->span.low, listed->span.high - listed->span.low,
                               listed->site};
}

static bool is_for_program(void)
{
    const struct process *self = process_running();

    return self && self->in_program;
}

struct heap_block heap_block_at(uintptr_t address)
{
    if (!lock())
        return (struct heap_block){0};

    struct heap_block block = describe(listed_at(address));
    unlock();
    return block;
}

void heap_blocks_add(void *block, size_t size, const void *caller)
{
    const struct span span = {.low = (uintptr_t)block, .high = (uintptr_t)block + size};

    if (!block || size == 0 || !is_for_program() || !lock())
        return;
    /* A handler may have freed what was there. */
    for (struct span *stale; (stale = spans_find(&blocks, span.low, span.high, NULL, NULL));) {
        spans_remove(&blocks, stale);
        real_free(stale);
    }

    struct listed *listed = real_malloc(sizeof *listed);
    if (listed) {
        *listed = (struct listed){span, (uintptr_t)caller - 1};
        spans_add(&blocks, &listed->span);
    }
    unlock();
}

void heap_blocks_remove(void *block)
{
    if (!lock())
        return;

    struct listed *listed = listed_at((uintptr_t)block);
    if (listed)
        spans_remove(&blocks, &listed->span);
    unlock();

    if (!listed)
        return;
    if (is_for_program())
        tell_release(describe(listed));
    real_free(listed);
}

void heap_blocks_enlarge(void *block, size_t size)
{
    if (!lock())
        return;

    struct listed *listed = listed_at((uintptr_t)block);
    if (listed) {
        spans_remove(&blocks, &listed->span);
        listed->span.high = listed->span.low + size;
        spans_add(&blocks, &listed->span);
    }
    unlock();
}
