/*
 * A core's work on memory. It takes the longest of three times: the core's own, and those that its
 * bytes need with an equal share of its region's memory, and of the link into its socket.
 */
#ifndef ORRERY_MODEL_NODE_TRAFFIC_H
#define ORRERY_MODEL_NODE_TRAFFIC_H

#include "model/node/node.h"

struct demand {
    double seconds;
    double memory_bytes, socket_bytes;
};

/*
 * The share of the core's data that is not in its cache, while it works through `working_set`
 * bytes, or through the buffers of its collectives if those are larger.
 */
double traffic_miss_rate(const struct core *core, double working_set);

/* What it takes to copy, pack or fold that many bytes, besides the core's arithmetic. */
struct demand traffic_of_work(const struct core *core, double bytes);

/* Whether the demand is for anything that other cores compete for. */
static inline bool demand_is_shared(struct demand demand)
{
    return demand.memory_bytes > 0 || demand.socket_bytes > 0;
}

/* Starts at `date`, or at the engine's if that is later. `done` is called from an event. */
void traffic_start(struct core *core, double date, struct demand demand,
                   void (*done)(void *subject), void *subject);

/* The same, but it suspends the thread until the end. */
void traffic_await(struct core *core, double date, struct demand demand, struct thread *self);

#endif
