/*
 * What only a rank's own core can do has to wait until the rank looks: until it waits for a request
 * in MPI, tests one, or probes. The rank then stays until it has done all of it.
 */
#ifndef ORRERY_MODEL_NODE_ATTENTION_H
#define ORRERY_MODEL_NODE_ATTENTION_H

#include "model/node/node.h"

#include <math.h>

static inline bool core_is_attentive(const struct core *core)
{
    return core->attentive_from <= engine_now;
}

/* Calls `run` from an event, when the core is next attentive. */
void core_ask(struct core *core, void (*run)(void *subject), void *subject);

/* For core_attend(). */
void core_take_up_errands(struct core *core);

/* The rank looks from this date on, which may be ahead of the engine. */
static inline void core_attend(struct core *core, double date)
{
    if (core->attendants++ == 0 || date < core->attentive_from)
        core->attentive_from = date;
    if (!list_is_empty(&core->errands))
        core_take_up_errands(core);
}

/* The number of the look that is under way, or else of the next. */
static inline uint32_t core_next_look(const struct core *core)
{
    return core->looks;
}

/* Of two such numbers. */
static inline bool core_look_is_before(const struct core *core, uint32_t look, uint32_t other)
{
    return core->looks - look > core->looks - other;
}

/* The rank has taken in all that has come so far. */
static inline void core_count_look(struct core *core)
{
    core->looks++;
}

/* Suspends until the core has no duty left. The thread then looks no more. */
static inline void core_leave(struct core *core, struct thread *self)
{
    if (core->duties.count > 0)
        latch_await(&core->duties, self);
    core_count_look(core);
    if (--core->attendants == 0)
        core->attentive_from = INFINITY;
}

/* `alert` is told of each errand that is left for the rank, as one that polls may be napping. */
static inline void core_note_poller(struct core *core, void (*alert)(void *poller), void *poller)
{
    core->alert = alert;
    core->poller = poller;
}

#endif
