#include "observe/functions/ticks.h"

#include "compute/burst.h"
#include "debug/stack.h"
#include "observe/analysis/regions.h"
#include "observe/functions/call_tree.h"
#include "process/image/addresses.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/ticker.h"

enum {
    MOST_FRAMES = 128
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

/* Above the program's frames lie this handler and its way back. Below lies what starts a rank. */
static size_t programs_frames(void *const *stack, int height, uintptr_t *frames)
{
    int top = 0;
    size_t depth = 0;

    while (top < height && !objects_is_ours(stack[top]))
        top++;
    while (top < height && objects_is_ours(stack[top]))
        top++;
    while (height > top && !objects_keep_private(stack[height - 1]))
        height--;
    /* Our own code may have been on its way into the burst, or out of it. */
    for (int i = top + 1; i < height && !objects_keep_private(stack[i]); i++)
        if (objects_is_ours(stack[i]))
            return 0;
    for (int i = top + 1; i < height; i++)
        if (object_at(stack[i]) && !objects_is_ours(stack[i]))
            frames[depth++] = (uintptr_t)stack[i] - (i > top + 1);
    return depth;
}

static void note_stack(struct process *self, double seconds)
{
    static void *stack[MOST_FRAMES];
    static uintptr_t frames[MOST_FRAMES];

    /* The unwinder calls functions that we stand in for, which must not end the burst. */
    self->in_program = false;
    size_t depth = programs_frames(stack, stack_take(stack, MOST_FRAMES), frames);
    self->in_program = true;
    if (depth == 0)
        return;
    call_tree_add(frames, depth)->own_seconds += seconds * burst_scale(self);
    regions_note_sample(self->index, frames[0]);
    tick_count++;
}

static void on_tick(const ucontext_t *registers)
{
    double started_at = stopwatch_wall_time();
    struct process *self = process_running();
    bool is_measured = self && self->in_program && self->is_timed;

    (void)registers;
    if (is_measured)
        note_stack(self, cpu_time() - last_tick);
    last_tick = cpu_time();
    ticker_plan(&ticker, PAUSE);
    if (is_measured)
        stopwatch_leave_out(started_at);
}

void ticks_start(void)
{
    last_tick = cpu_time();
    ticker_create(&ticker, CLOCK_THREAD_CPUTIME_ID, on_tick);
    ticker_plan(&ticker, PAUSE);
}
