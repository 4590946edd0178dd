/*
 * Proves that a loop only waits. A study steps through the program from one look, the anchor, until
 * it is back there with all that it has read as it was. Such a loop neither counts nor computes,
 * and so turns in the same way until a look finds something or a clock passes a deadline.
 */
#ifndef ORRERY_COMPUTE_POLLING_STUDY_H
#define ORRERY_COMPUTE_POLLING_STUDY_H

#include "compute/polling/footprint.h"
#include "compute/polling/stepper.h"
#include "process/process.h"

enum study_state {
    STUDY_OPEN,
    STUDY_PROVEN,
    STUDY_FAILED,
};

/* Who but the process itself could change what the loop reads. */
enum exposure {
    EXPOSED_TO_NONE,
    EXPOSED_IN_HEAP, /* others, if there are shared windows */
    EXPOSED_TO_ALL,
};

struct study {
    volatile enum study_state state;
    /* Once proven: the inputs that others could change, and the worst of them. */
    struct input *exposed;
    size_t exposed_count;
    enum exposure exposure;
    long longest_burst; /* in instructions */

    struct process *process;
    long steps_left, burst;
    const void *frame;
    bool has_left_anchor, is_in_call;
    uintptr_t top_of_call, highest_stack_pointer;

    /* Where the anchor's frames hold the return address, and the program's registers. */
    struct input return_address, kept[KEPT_REGISTERS];
    unsigned kept_read, kept_written;
    struct footprint footprint;
};

/*
 * `frame` is that of a function that has saved every register which it must keep, and that each
 * look of this kind calls in the same way. The process's bursts are not timed while it is open.
 */
struct study *study_open(struct process *self, const void *frame, long most_steps);

/* Steps from here, inside the anchor or at the end of a later call, to the start of the next. */
void study_proceed(struct study *study);

/* Whether the process is at the anchor, and in the same state. */
bool study_matches(const struct study *study, const void *frame);

/* At any look of a proven loop: whether another process has changed what it reads. */
bool study_was_disturbed(const struct study *study);

/* From inside a call. */
void study_close(struct study *study, enum study_state verdict);
void study_destroy(struct study *study);

#endif
