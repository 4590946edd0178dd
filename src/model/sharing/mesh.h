/*
 * The solver for flows that meet few others on each link. Each has a level of its own, so it
 * changes its bottleneck at no cost, and a bottleneck changes its level at a cost for each flow.
 */
#ifndef ORRERY_MODEL_SHARING_MESH_H
#define ORRERY_MODEL_SHARING_MESH_H

#include "model/sharing/flow.h"

enum {
    MOST_STRANDS_ON_A_LINK = 24
};

/* Takes over a flow whose path has no cap. It gets its rate at the end of the instant. */
void mesh_add(struct flow *flow);

/* Lets go of a flow before its end, and sets the work that it has left. */
void mesh_withdraw(struct flow *flow);

/* Withdraws the link's flows, those that they meet, and so on. Then it calls `take` on each. */
void mesh_unravel(struct link *link, void (*take)(struct flow *flow));

#endif
