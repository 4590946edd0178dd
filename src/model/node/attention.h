/*
 * What only a rank's own core can do has to wait until the rank looks: until it waits for a request
 * in MPI, tests one, or probes. The rank then stays until it has done all of it.
 */
#ifndef ORRERY_MODEL_NODE_ATTENTION_H
#define ORRERY_MODEL_NODE_ATTENTION_H

#include "model/node/node.h"

static inline bool core_is_attentive(const struct core *core)
{
    return core->attentive_from <= engine_now;
}

/* Calls `run` from an event, when the core is next attentive. */
void core_ask(struct core *core, void (*run)(void *subject), void *subject);

/* The rank looks from this date on, which may be ahead of the engine. */
void core_attend(struct core *core, double date);

/* Suspends until the core has no duty left. The rank then looks no more. */
void core_leave(struct core *core, struct thread *self);

/* Duties keep the rank from leaving. */
static inline void core_begin_duty(struct core *core)
{
    core->duties++;
}

void core_end_duty(struct core *core);

#endif
