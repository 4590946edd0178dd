/* The program's large allocations may be folded, by their size or their site, or be given pages. */
#include "libc/stand_in.h"

#include "base/memory.h"
#include "compute/folding/fold.h"
#include "compute/warming/holdings.h"
#include "libc/heap.h"
#include "libc/heap_pages.h"
#include "process/copies/copies.h"
#include "process/image/addresses.h"
#include "settings/settings.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    FOLDED_ALIGNMENT = 64,
    LEAST_OF_WORKER = 4 << 10,
    LARGEST_WIPED = 64 << 10
};

/* What these allocate for themselves holds data that matters. `new` comes through the first. */
static const char *const cxx_runtimes[] = {"libstdc++", "libc++", NULL};
static const char *const fortran_runtimes[] = {"libgfortran", NULL};

struct heap_watcher heap_watcher;
void (*heap_on_block_of_worker)(void *block, size_t size);

static size_t least_large = SIZE_MAX, least_watched = SIZE_MAX;
static bool hastens_pages;

void heap_start(void)
{
    if (settings.folding_threshold)
        least_large = MIN(least_large, settings.folding_threshold);
    /* A limit on addresses leaves no room for a stock of pages. */
    hastens_pages = !settings.simulate_computation && !image_here()->objects.has_allocator &&
                    address_space_limit() == SIZE_MAX;
    if (hastens_pages)
        least_large = MIN(least_large, LEAST_PAGED_BLOCK);
}

void heap_watch_from(size_t bytes)
{
    least_watched = bytes;
    least_large = MIN(least_large, bytes);
}

bool heap_is_in_runtime(const void *code)
{
    const struct object *object = object_at(code);

    return object &&
           (object_is_among(object, cxx_runtimes) || object_is_among(object, fortran_runtimes));
}

static bool is_large(size_t size)
{
    return UNLIKELY(size >= least_large);
}

static bool is_folded_by_size(size_t size, const void *caller)
{
    return settings.folding_threshold && size >= settings.folding_threshold &&
           settings.folding != FOLDING_OFF && process_running() && objects_keep_private(caller) &&
           !heap_is_in_runtime(caller);
}

/* Ends the burst and returns its process, if the watcher is to see this request. */
static struct process *interrupt_to_watch(size_t size, const void *caller)
{
    bool is_watched = size >= least_watched && process_running() && objects_keep_private(caller) &&
                      !object_is_among(object_at(caller), fortran_runtimes);

    return is_watched ? burst_interrupt() : NULL;
}

static void *held(void *block, size_t size)
{
    if (holdings_are_kept)
        holdings_add(block, size);
    return block;
}

static void *let_go(void *block)
{
    if (holdings_are_kept)
        holdings_remove(block);
    return block;
}

/* NULL for an ordinary block. */
static COLD void *fold_by_site(size_t size, const void *caller)
{
    struct process *self = heap_watcher.should_fold ? interrupt_to_watch(size, caller) : NULL;
    void *block = self && heap_watcher.should_fold(size) ? fold_allocate(size) : NULL;

    burst_resume(self);
    return block;
}

static COLD void *shown(void *block, size_t size, const void *caller)
{
    struct process *self =
        block && heap_watcher.allocated ? interrupt_to_watch(size, caller) : NULL;

    if (self)
        heap_watcher.allocated(block, size);
    burst_resume(self);
    if (heap_blocks_are_listed)
        heap_blocks_add(block, size, caller);
    return held(block, size);
}

/* Too frequent to end the burst for. What the watcher frees is not the program's. */
static COLD void show_release(void *block)
{
    struct process *self = process_running();

    if (!self || !self->in_program)
        return;
    self->in_program = false;
    heap_watcher.released(block);
    self->in_program = true;
}

static COLD void *allocate_large(size_t size, bool is_zeroed, const void *caller)
{
    if (is_folded_by_size(size, caller)) {
        struct process *self = burst_interrupt();
        void *block = fold_allocate(size);

        burst_resume(self);
        return block;
    }

    void *block = fold_by_site(size, caller);
    if (block)
        return block;
    block = is_zeroed ? REAL(calloc)(1, size) : REAL(malloc)(size);
    if (block && hastens_pages && process_running())
        heap_pages_offer(block, size);
    return shown(block, size, caller);
}

static bool is_for_worker(size_t size)
{
    return size >= LEAST_OF_WORKER && UNLIKELY(heap_thread_pointer);
}

/* As calloc() or memalign(), for a block of that many bytes. */
static __attribute__((noinline)) void *allocate_of_worker(void *(*real)(size_t, size_t),
                                                          size_t first, size_t size, size_t bytes)
{
    void *own = thread_pointer_now();

    thread_pointer_move(heap_thread_pointer);

    void *block = real(first, size);
    thread_pointer_move(own);
    if (!block)
        errno = ENOMEM;
    else if (heap_on_block_of_worker)
        heap_on_block_of_worker(block, bytes);
    return held(block, bytes);
}

EXPORTED void *malloc(size_t size)
{
    if (is_large(size))
        return allocate_large(size, false, __builtin_return_address(0));
    return is_for_worker(size) ? allocate_of_worker(REAL(memalign), 1, size, size)
                               : held(REAL(malloc)(size), size);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    size_t bytes = 0;

    if (!__builtin_mul_overflow(count, size, &bytes) && is_large(bytes))
        return allocate_large(bytes, true, __builtin_return_address(0));
    return is_for_worker(bytes) ? allocate_of_worker(REAL(calloc), count, size, bytes)
                                : held(REAL(calloc)(count, size), bytes);
}

static bool is_large_and_foldable(size_t alignment, size_t size)
{
    return is_large(size) && alignment >= sizeof(void *) && FOLDED_ALIGNMENT % alignment == 0;
}

static void *allocate_aligned(void *(*real)(size_t alignment, size_t size), size_t alignment,
                              size_t size, const void *caller)
{
    if (!is_large_and_foldable(alignment, size))
        return is_for_worker(size) ? allocate_of_worker(real, alignment, size, size)
                                   : held(real(alignment, size), size);

    void *block = fold_by_site(size, caller);
    return block ? block : shown(real(alignment, size), size, caller);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    return allocate_aligned(REAL(aligned_alloc), alignment, size, __builtin_return_address(0));
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
    return allocate_aligned(REAL(memalign), alignment, size, __builtin_return_address(0));
}

EXPORTED int posix_memalign(void **result, size_t alignment, size_t size)
{
    bool is_valid = alignment >= sizeof(void *) && powerof2(alignment);

    if (!is_valid)
        return REAL(posix_memalign)(result, alignment, size);

    void *block = allocate_aligned(REAL(memalign), alignment, size, __builtin_return_address(0));
    if (block)
        *result = block;
    return block ? 0 : ENOMEM;
}

/*
 * Where a skipped function should have written, the program reads what the heap held before. A
 * negative integer is then a NaN, which spreads through folded memory to every rank.
 */
static void free_beside_folds(void *block)
{
    if (fold_release(block))
        return;
    if (block && (settings.sampled_functions || settings.sample_file) &&
        malloc_usable_size(block) <= LARGEST_WIPED)
        explicit_bzero(block, malloc_usable_size(block));
    REAL(free)(let_go(block));
}

EXPORTED void free(void *block)
{
    if (UNLIKELY(heap_watcher.released))
        show_release(block);
    if (UNLIKELY(heap_blocks_are_listed))
        heap_blocks_remove(block);
    if (UNLIKELY(folds_exist))
        free_beside_folds(block);
    else
        REAL(free)(let_go(block));
}

/* An ordinary block's data may matter, so its size alone never gets it folded. */
static COLD void *grow_large(void *block, size_t size, const void *caller)
{
    void *moved = fold_by_site(size, caller);

    if (moved) {
        free(block);
        return moved;
    }
    if (heap_watcher.released)
        show_release(block);
    if (heap_blocks_are_listed)
        heap_blocks_remove(block);
    return shown(REAL(realloc)(let_go(block), size), size, caller);
}

/* A folded block stays folded while it is large. */
EXPORTED void *realloc(void *block, size_t size)
{
    size_t folded_size = UNLIKELY(folds_exist) ? fold_size_of(block) : 0;

    if (!folded_size && is_large(size))
        return grow_large(block, size, __builtin_return_address(0));
    if (!folded_size)
        return held(REAL(realloc)(let_go(block), size), size);

    bool stays_folded = size >= settings.folding_threshold && fold_covers(block, folded_size);
    void *moved = NULL;
    if (size > 0) {
        moved = stays_folded ? fold_allocate(size) : REAL(malloc)(size);
        if (!moved)
            return NULL;
        fold_copy(moved, block, MIN(size, folded_size));
    }
    fold_release(block);
    return moved;
}

EXPORTED size_t malloc_usable_size(void *block)
{
    size_t folded_size = folds_exist ? fold_size_of(block) : 0;

    if (heap_blocks_are_listed && !folded_size)
        heap_blocks_enlarge(block, REAL(malloc_usable_size)(block));
    return folded_size ? folded_size : REAL(malloc_usable_size)(block);
}

void heap_list_blocks(void (*on_release)(struct heap_block block))
{
    heap_blocks_start(on_release);
    least_large = 0;
}
