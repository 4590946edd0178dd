/*
 * The one rule for looks: tests, probes, readings of a clock and of a window. Each costs its own
 * fixed time. Only a loop that is proven to do nothing but wait has its turns skipped.
 */
#ifndef ORRERY_COMPUTE_POLLING_LOOK_H
#define ORRERY_COMPUTE_POLLING_LOOK_H

#include "process/process.h"

/* Bits of a set. */
enum look_kind {
    LOOK_AT_CLOCK = 1,
    LOOK_TOLD = 2,   /* at something whose every change calls look_disturb() */
    LOOK_UNTOLD = 4, /* at anything else */
    LOOK_UNSKIPPABLE = 8,
    LOOK_AT_NOTHING = 16,
};

/* Starts a look, between two bursts. Returns the seconds to charge, given its usual cost. */
double look_begin(struct process *self, double seconds);

/*
 * Whether a look that finds nothing may do without catching up. With large globals, a switch at
 * every turn of a long wait would take hundreds of times as long as the turn.
 */
bool look_may_lead(const struct process *self);

/*
 * For a look that has caught up and found nothing. It may sleep through whole turns of its loop,
 * and the caller should then look again. Returns the seconds that they spent in looks.
 */
double look_linger(struct process *self, enum look_kind kind);

/* Ends a look. */
void look_end(struct process *self, bool has_found);

/* For a call that is no look, but changes nothing and involves no other process. */
static inline void look_excuse_call(struct process *self)
{
    self->is_call_harmless = true;
}

/* Whole looks. End the burst first, or the clock lacks the latest computation. */
double look_at_clock(struct process *self);
void look_yield(struct process *self);

/* False until a process looks in vain at anything but a clock. */
extern bool pollers_exist;

void look_disturb_slowly(struct process *process);

/* At the engine's date: something that the process may be looking at has changed. */
static inline void look_disturb(struct process *process)
{
    if (UNLIKELY(pollers_exist))
        look_disturb_slowly(process);
}

/* For the search for deadlocks. Clocks do not count as polls. */
struct poll_record {
    uint64_t vain_polls;
    double latest_end;
    bool works; /* it was seen to run much code between two looks */
    bool naps;  /* it is in a loop that is proven to only wait */
};

struct poll_record look_record(const struct process *process);

/* For a thread that ends before its process does. */
void look_forget(struct process *self);

/* Counts what polls have found, and the changes that they could have. */
extern uint64_t poll_news;

/* Called, inside a poll, when this many more have been in vain in the whole job. */
void look_call_after(uint64_t vain_polls, void (*function)(void));

#endif
