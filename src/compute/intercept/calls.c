#include "compute/intercept/calls.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "process/copies/doors.h"
#include "process/life.h"
#include "settings/settings.h"

#include <errno.h>
#include <math.h>

static struct sparse_array innermost_frames;
static double gate_seconds;

static struct frame **innermost(const struct process *self)
{
    return sparse_array_at(&innermost_frames, (size_t)self->index);
}

struct frame *intercept_frame(const struct process *self)
{
    return innermost_frames.blocks ? *innermost(self) : NULL;
}

static void resume_program(struct process *self)
{
    burst_begin(self);
    if (self->is_timed)
        stopwatch_discount(gate_seconds);
}

static void leave_innermost(struct process *self, struct crossing *call)
{
    struct frame *frame = *innermost(self);

    *innermost(self) = frame->outer;
    frame->left(self, frame, call);
    resume_program(self);
}

static void drop_frames_below(struct process *self, const void *stack_in_use)
{
    for (const struct frame *frame; (frame = intercept_frame(self));) {
        if ((uintptr_t)frame->return_place > (uintptr_t)stack_in_use &&
            gate_awaits_return(frame->return_place))
            break;
        leave_innermost(self, NULL);
    }
}

void intercept_drop_left_frames(struct process *self)
{
    drop_frames_below(self, __builtin_frame_address(0));
}

static void on_exception(bool is_leaving)
{
    struct process *self = process_running();
    struct frame *first = self ? intercept_frame(self) : NULL;

    for (struct frame *frame = first, *outer; frame; frame = outer) {
        bool is_this_call = frame->return_place == first->return_place;

        outer = frame->outer;
        frame->record.for_unwinders.skew = is_this_call || !is_leaving;
        if (is_this_call && is_leaving)
            leave_innermost(self, NULL);
    }
}

static void on_return(struct crossing *call)
{
    const struct gate_record *record = gate_finish(call->registers);
    struct process *self = process_running();

    /* A child of fork() has no process. */
    if (!self)
        return;
    while (&(*innermost(self))->record != record)
        leave_innermost(self, NULL);
    leave_innermost(self, call);
}

static void tell_watchers(struct process *self, const struct patched_function *patched,
                          struct crossing *call)
{
    for (struct interception *each = patched->interceptions; each; each = each->next) {
        each->watch->was_called = true;
        each->watch->entered(self, each, call);
    }
}

static void on_entry(struct crossing *call)
{
    struct gate_registers *registers = call->registers;
    const struct patched_function *patched = (const struct patched_function *)registers->token;

    gate_go_to(registers, patched->patch.original);
    if (lane_away)
        doors_pass();

    struct process *self = process_running();
    if (!self || !self->in_program || self->thread.borrower || !process_is_on_own_stack(self))
        return;
    /* After a tail call from a followed function, that one's return place is this one's too. */
    drop_frames_below(self, &registers->token);
    burst_end(self);
    tell_watchers(self, patched, call);
    if (call->is_skipped) {
        gate_return(registers);
    } else if (call->follower) {
        call->follower->return_place = &registers->return_address;
        call->follower->outer = *innermost(self);
        *innermost(self) = call->follower;
        gate_follow(registers, patched->patch.original, &call->follower->record);
    } else if (self->has_lane && burst_lane_rules) {
        burst_begin_anywhere(self, process_site(self, (const void *)(patched->patch.entry + 1)));
        return;
    }
    resume_program(self);
}

static void on_crossing(struct gate_registers *registers, struct gate_floats *floats)
{
    struct crossing call = {.registers = registers, .floats = floats};
    int error = errno;

    if (registers->token)
        on_entry(&call);
    else
        on_return(&call);
    errno = error;
}

static void on_rehearsal(struct gate_registers *registers, struct gate_floats *floats)
{
    (void)floats;
    gate_return(registers);
}

/* It would otherwise count as the program's, and swell the cost of short functions. */
static double time_gate(void)
{
    enum {
        ROUNDS = 16,
        CROSSINGS = 32
    };
    double least = INFINITY;

    for (int round = 0; round < ROUNDS; round++) {
        stopwatch_start();
        for (int i = 0; i < CROSSINGS; i++)
            gate_rehearse();
        least = fmin(least, stopwatch_stop() / CROSSINGS);
    }
    return least;
}

bool calls_start(void)
{
    if (!gate_open(on_rehearsal, on_exception))
        return false;
    gate_seconds = time_gate();
    innermost_frames = sparse_array_create(MOST_RANKS, sizeof(struct frame *));
    return gate_open(on_crossing, on_exception);
}
