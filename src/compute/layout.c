#include "compute/layout.h"

#include "base/memory.h"
#include "model/noise.h"
#include "settings/settings.h"

#include <alloca.h>
#include <sys/param.h>

enum {
    /* Stacks meet aliasing and page ends within a page. */
    STACK_RANGE = 4 << 10,
    /* A way of a second-level cache, and less than what malloc() would map apart. */
    HEAP_RANGE = 64 << 10,
    /* Of a small stack, so that the gap does not overflow it. */
    LARGEST_PART = 16
};

enum {
    DRAW_STACK,
    DRAW_HEAP
};

static size_t stack_gap;
static void *volatile heap_gap;

void layout_start(void)
{
    if (!settings.shuffles_layout)
        return;
    size_t stack_range = MIN(STACK_RANGE, settings.stack_size / LARGEST_PART);
    stack_gap = 1 + noise_bits(STREAM_LAYOUT, DRAW_STACK) % stack_range;
    heap_gap = allocate(HEAP_RANGE / 2 + noise_bits(STREAM_LAYOUT, DRAW_HEAP) % HEAP_RANGE, 1);
}

int layout_call_main(int (*main)(int, char **, char **), int argc, char **argv, char **environment)
{
    if (!stack_gap)
        return main(argc, argv, environment);

    volatile char *gap = alloca(stack_gap);
    *gap = 0;
    return main(argc, argv, environment) + *gap;
}
