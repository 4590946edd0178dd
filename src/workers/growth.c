#include "workers/growth.h"

#include "libc/heap.h"
#include "process/life.h"
#include "workers/crowding.h"
#include "workers/legs.h"

#include <sys/param.h>

enum {
    /* The C library's heaps are made of aligned parts of this size. */
    PART = 64 << 20,
    REMEMBERED_PARTS = 1 << 12
};

/* Of the job's memory. A program may never use what it allocates. */
static const double MOST_TOUCHED = 0.3;

static atomic_uintptr_t highest_ends[REMEMBERED_PARTS];
static atomic_size_t bytes_touched;

/* Where the part of a block starts that no earlier one has covered. */
static uintptr_t note_block(uintptr_t start, uintptr_t end)
{
    atomic_uintptr_t *highest = &highest_ends[end / PART % REMEMBERED_PARTS];
    uintptr_t known = atomic_load_explicit(highest, memory_order_relaxed);

    if (known / PART != end / PART)
        known = 0;
    if (end > known)
        atomic_store_explicit(highest, end, memory_order_relaxed);
    return MAX(start, known);
}

/* What a rank allocates the first time round its loop, it would have to touch with one worker too.
 */
static void touch_if_new(void *block, size_t size)
{
    uintptr_t end = (uintptr_t)block + size;
    uintptr_t fresh = roundup(note_block((uintptr_t)block, end), SMALL_PAGE);

    if (fresh >= end || size >= PART / 2)
        return;

    const struct process *self = lane_away ? lane_away->image->resident : process_running();
    if (!self || !self->outing || !self->outing->burst.is_repeat)
        return;

    struct leg_pause pause = leg_pause(self->outing);
    if ((double)(bytes_touched + end - fresh) < MOST_TOUCHED * crowding_job_bytes()) {
        bytes_touched += end - fresh;
        for (size_t at = fresh - (uintptr_t)block; at < size; at += SMALL_PAGE)
            ((volatile char *)block)[at] = 0;
    }
    leg_go_on(self->outing, pause);
}

void growth_start(void)
{
    heap_on_block_of_worker = touch_if_new;
}
