#include "observe/functions/ticks.h"

#include "compute/burst.h"
#include "compute/pace/stopwatch.h"
#include "debug/stack.h"
#include "observe/functions/burst_samples.h"
#include "observe/functions/call_tree.h"
#include "observe/functions/tick_stack.h"
#include "process/image/lane.h"
#include "process/life.h"
#include "process/ticker.h"
#include "workers/recall.h"

#include <execinfo.h>
#include <stdatomic.h>

enum {
    MOST_TRIES = 10000
};

/* Seconds. The kernel rounds it up to its own tick. */
static const double PAUSE = 0.9e-3;

size_t tick_count;

static struct ticker ticker;
static double last_tick;

/* All cores tick at once. But the holder may be a handler that this one has interrupted. */
static bool try_to_lock(atomic_flag *lock)
{
    for (int tries = 0; tries < MOST_TRIES; tries++)
        if (!atomic_flag_test_and_set(lock))
            return true;
    return false;
}

static void add_stack(const struct process *self, ucontext_t *registers, unwinder *unwind,
                      double seconds)
{
    static atomic_flag is_in_use = ATOMIC_FLAG_INIT;
    struct tick_stack stack;

    tick_stack_take(&stack, self, registers, unwind);
    if (stack.depth == 0 || !try_to_lock(&is_in_use))
        return;
    call_tree_add(stack.frames, stack.depth)->own_seconds += seconds * burst_scale(self);
    burst_samples_add((size_t)self->index, stack.frames[0]);
    tick_count++;
    atomic_flag_clear(&is_in_use);
}

static void note_stack(struct process *self, ucontext_t *registers, double seconds)
{
    /* The unwinder calls functions that we stand in for, which must not end the burst. */
    self->in_program = false;
    /* In a copy's thread block, libunwind would allocate its variables, perhaps inside malloc(). */
    add_stack(self, registers, self->image->lane ? backtrace : stack_take, seconds);
    self->in_program = true;
}

/* With the C library's unwinder, which is slower, but calls nothing of ours. */
static void note_stack_on_worker(struct process *self, ucontext_t *registers, double seconds)
{
    add_stack(self, registers, backtrace, seconds);
}

static void on_tick(const ucontext_t *given)
{
    ucontext_t *registers = (ucontext_t *)given; /* they are left as they were */
    double started_at = stopwatch_wall_time();
    struct process *self = process_running();
    bool is_measured = self && self->in_program && self->is_timed;

    if (is_measured)
        note_stack(self, registers, stopwatch_cpu_time() - last_tick);
    else if (lane_away) /* the simulation's thread is a worker too */
        note_stack_on_worker(lane_away->image->resident, registers,
                             stopwatch_cpu_time() - last_tick);
    last_tick = stopwatch_cpu_time();
    ticker_plan(&ticker, PAUSE);
    if (is_measured)
        stopwatch_leave_out(started_at);
}

void ticks_start(void)
{
    burst_samples_start();
    if (image_first()->lane) {
        /* Its first use loads a library. */
        backtrace((void *[1]){NULL}, 1);
        recalls_sample = note_stack_on_worker;
    }
    last_tick = stopwatch_cpu_time();
    ticker_create(&ticker, CLOCK_THREAD_CPUTIME_ID, on_tick);
    ticker_plan(&ticker, PAUSE);
}
