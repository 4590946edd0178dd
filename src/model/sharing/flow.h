/* Flows that share links by weighted max-min fairness. Rates are in bytes per second. */
#ifndef ORRERY_MODEL_SHARING_FLOW_H
#define ORRERY_MODEL_SHARING_FLOW_H

#include "engine/engine.h"

#include <stdint.h>

/* All but the capacity is the solver's own. `place_in_path` is scratch, for anyone. */
struct link {
    struct flow *user; /* a flow on it that is alone or in a couple */
    uint32_t contender_count, bundle_count;
    double capacity;
    double demand;   /* the weight of all its contenders */
    double reserved; /* what its loose bundles may use */
    struct list bundles;
    struct bottleneck *bottleneck; /* set while it is full */
    struct review *review;         /* set while its level is in doubt */
    uint32_t place_in_path;
    uint32_t newcomer_count : 31;
    bool is_crowded : 1;
};

/* A flow of rate x takes share·x from the link. */
struct link_use {
    struct link *link;
    double share;
};

/* What the flows between two hosts have in common. No link appears twice. */
struct path {
    uint32_t references, use_count;
    double latency;
    double weight;    /* a flow's rate is its weight times the level of its bottleneck */
    double solo_rate; /* with no other flow about */
    bool is_capped;   /* whether something other than these links sets the solo rate */
    struct link_use uses[];
};

struct flow {
    struct event event;
    struct path *path;
    double work; /* set by the owner: bytes to move */
    union {
        double rate;                 /* while its event is scheduled */
        struct contender *contender; /* while the general solver has it */
    };
    double end_date;
    struct flow *mate; /* the one other flow that it meets, if any */
    void (*drained)(struct flow *flow);
};

static inline void link_init(struct link *link, double capacity)
{
    *link = (struct link){.capacity = capacity};
    list_init(&link->bundles);
}

/* Starts at the engine's date. Set the path and the work first. */
void flow_start(struct flow *flow, void (*drained)(struct flow *flow));

/* Stops a flow that has not drained, at the engine's date. Returns the work that it has left. */
double flow_withdraw(struct flow *flow);

#endif
