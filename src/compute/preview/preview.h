/*
 * Runs ahead of interrupted code, on copies of its registers and memory, to learn which lines it is
 * about to use. Its time is counted in instructions.
 */
#ifndef ORRERY_COMPUTE_PREVIEW_PREVIEW_H
#define ORRERY_COMPUTE_PREVIEW_PREVIEW_H

#include "compute/preview/overlay.h"

#include <ucontext.h>

enum {
    LONGEST_PREVIEW = 1 << 21
};

/* It lasts until the next. */
struct preview {
    const struct used_line *lines; /* in the order of their first use */
    size_t line_count;
    uint32_t length;
    /* If not, it has come to a system call, the clock, or another thing that it cannot do. */
    bool could_go_on;
};

/* False if this machine cannot have any. The rest may be called from a handler. */
bool previews_start(void);

/* Leaves this machine's caches much as they were. */
struct preview preview_run(const ucontext_t *context, uint32_t most_instructions);

/* The date in the latest preview that the code has come to since. -1 if it is not there. */
int64_t preview_date_of(const ucontext_t *context);

/* Keeps the registers and the top of the stack, at little cost. */
void preview_remember(const ucontext_t *context);

/*
 * A preview from that moment until a little past the present, whose date it sets. That is -1 if the
 * code has found its way by other memory, which has changed since.
 */
struct preview preview_in_hindsight(const ucontext_t *present, uint32_t most_instructions,
                                    int64_t *date);

#endif
