#include "observe/functions/ticks.h"

#include "compute/burst.h"
#include "debug/stack.h"
#include "observe/analysis/regions.h"
#include "observe/functions/call_tree.h"
#include "process/image/addresses.h"
#include "process/image/lane.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/safe_calls.h"
#include "process/ticker.h"
#include "workers/recall.h"

#include <execinfo.h>
#include <stdatomic.h>

enum {
    MOST_FRAMES = 128,
    MOST_TRIES = 10000
};

/* Seconds. The kernel rounds it up to its own tick. */
static const double PAUSE = 0.9e-3;

size_t tick_count;

static struct ticker ticker;
static double last_tick;

static double cpu_time(void)
{
    struct timespec now;

    REAL(clock_gettime)(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Workers ask too, and must look at no image but their own. */
static bool is_ours(const struct image *image, const void *address)
{
    const struct objects *objects = &image->objects;
    const struct object *object = image_object_at(image, address);

    return object && (object == objects->ours || object == objects->our_fortran ||
                      object == objects->our_translator);
}

static bool is_private(const struct image *image, const void *address)
{
    const struct object *object = image_object_at(image, address);

    return object && object->is_private;
}

/* Above the program's frames lie this handler and its way back. Below lies what starts a rank. */
static size_t programs_frames(const struct image *image, void *const *stack, int height,
                              uintptr_t *frames)
{
    int top = 0;
    size_t depth = 0;

    while (top < height && !is_ours(image, stack[top]))
        top++;
    while (top < height && is_ours(image, stack[top]))
        top++;
    /* A signal that was due at the same tick has left its handler's start, and the same way back.
     */
    while (top + 2 < height && stack[top + 2] == stack[top])
        top += 2;
    while (height > top && !is_private(image, stack[height - 1]))
        height--;
    /* Our own code may have been on its way into the burst, or out of it. */
    for (int i = top + 1; i < height && !is_private(image, stack[i]); i++)
        if (is_ours(image, stack[i]))
            return 0;
    for (int i = top + 1; i < height; i++) {
        const struct object *object = image_object_at(image, stack[i]);

        if (object && !is_ours(image, stack[i]))
            frames[depth++] = (uintptr_t)stack[i] - object_shift(object) - (i > top + 1);
    }
    return depth;
}

/* All cores tick at once. But the holder may be a handler that this one has interrupted. */
static bool try_to_lock(atomic_flag *lock)
{
    for (int tries = 0; tries < MOST_TRIES; tries++)
        if (!atomic_flag_test_and_set(lock))
            return true;
    return false;
}

static void add_stack(const struct process *self, void *const *stack, int height, double seconds)
{
    static atomic_flag is_in_use = ATOMIC_FLAG_INIT;
    uintptr_t frames[MOST_FRAMES];
    size_t depth = programs_frames(self->image, stack, height, frames);

    if (depth == 0 || !try_to_lock(&is_in_use))
        return;
    call_tree_add(frames, depth)->own_seconds += seconds * burst_scale(self);
    regions_note_sample((size_t)self->index, frames[0]);
    tick_count++;
    atomic_flag_clear(&is_in_use);
}

struct unwinding {
    int (*take)(void **stack, int most);
    void *stack[MOST_FRAMES];
};

static void unwind(void *context)
{
    struct unwinding *unwinding = context;

    unwinding->take(unwinding->stack, MOST_FRAMES);
}

static void note_stack_by(int (*take)(void **, int), const struct process *self, double seconds)
{
    struct unwinding unwinding = {.take = take};
    int height = 0;

    /* The frames before a fault still count. */
    safe_call(unwind, &unwinding);
    while (height < MOST_FRAMES && unwinding.stack[height])
        height++;
    add_stack(self, unwinding.stack, height, seconds);
}

static void note_stack(struct process *self, double seconds)
{
    /* The unwinder calls functions that we stand in for, which must not end the burst. */
    self->in_program = false;
    /* In a copy's thread block, libunwind would allocate its variables, perhaps inside malloc(). */
    note_stack_by(self->image->lane ? backtrace : stack_take, self, seconds);
    self->in_program = true;
}

/* With the C library's unwinder, which is slower, but calls nothing of ours. */
static void note_stack_on_worker(struct process *self, double seconds)
{
    note_stack_by(backtrace, self, seconds);
}

static void on_tick(const ucontext_t *registers)
{
    double started_at = stopwatch_wall_time();
    struct process *self = process_running();
    bool is_measured = self && self->in_program && self->is_timed;

    (void)registers;
    if (is_measured)
        note_stack(self, cpu_time() - last_tick);
    else if (lane_away) /* the simulation's thread is a worker too */
        note_stack_on_worker(lane_away->image->resident, cpu_time() - last_tick);
    last_tick = cpu_time();
    ticker_plan(&ticker, PAUSE);
    if (is_measured)
        stopwatch_leave_out(started_at);
}

void ticks_start(void)
{
    regions_expect_samples();
    if (image_first()->lane) {
        /* Its first use loads a library. */
        backtrace((void *[1]){NULL}, 1);
        recalls_sample = note_stack_on_worker;
    }
    last_tick = cpu_time();
    ticker_create(&ticker, CLOCK_THREAD_CPUTIME_ID, on_tick);
    ticker_plan(&ticker, PAUSE);
}
