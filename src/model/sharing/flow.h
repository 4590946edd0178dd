/* Flows that share links by weighted max-min fairness. Rates are in bytes per second. */
#ifndef ORRERY_MODEL_SHARING_FLOW_H
#define ORRERY_MODEL_SHARING_FLOW_H

#include "engine/engine.h"

#include <stdint.h>

/* Levels this close are equal, which keeps rounding from moving flows between tied links. */
static const double LEVEL_TIE = 1 + 1e-10;

/*
 * Others only read the capacity. A link has users, or strands of mesh.c, or contenders
 * of contention.c, and never two kinds at once. `place_in_path` is scratch, for anyone.
 */
struct link {
    struct flow *user; /* a flow on it that is alone or in a couple */
    uint32_t contender_count;
    uint8_t strand_count, limited_count; /* the second, of those whose bottleneck it is */
    uint8_t turns;                       /* that it has had, while the mesh is solved */
    bool is_doubted;
    double capacity;
    double demand; /* the weight of all its strands or contenders */
    union {
        double load;     /* what its strands use */
        double reserved; /* what its loose bundles may use */
    };
    double doubt_above; /* the load at which the mesh must look at it. 0 is always safe */
    union {
        struct list knots, bundles;
    };
    uint32_t place_in_path, bundle_count;
    struct bottleneck *bottleneck; /* set while it is full */
    struct review *review;         /* set while its level is in doubt */
    uint32_t newcomer_count;
    bool is_crowded;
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
    float
        tick; /* if not 0, the ends of such flows may wait for a multiple of it, to share a solve */
    struct link_use uses[];
};

/* Whoever first gives a path a tick sets it. */
extern bool paths_have_ticks;

struct flow {
    struct event event;
    struct path *path;
    double work; /* set by the owner: bytes to move */
    union {
        double rate;                 /* while it is alone or in a couple */
        struct strand *strand;       /* while the mesh has it */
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

/* For one that has no flow. */
static inline void link_set_capacity(struct link *link, double capacity)
{
    link->capacity = capacity;
    link->doubt_above = 0;
}

/* Starts at the engine's date. Set the path and the work first. */
void flow_start(struct flow *flow, void (*drained)(struct flow *flow));

/* The same at a later date, for a flow that will not be withdrawn. */
void flow_start_at(struct flow *flow, double date, void (*drained)(struct flow *flow));

/* Stops a flow that has not drained, at the engine's date. Returns the work that it has left. */
double flow_withdraw(struct flow *flow);

/* For the solvers, once the flow has drained and left its links. */
void flow_end(struct flow *flow);

#endif
