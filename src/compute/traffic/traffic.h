/* Computation competes for its node's memory, with other ranks' and with copies of messages. */
#ifndef ORRERY_COMPUTE_TRAFFIC_TRAFFIC_H
#define ORRERY_COMPUTE_TRAFFIC_TRAFFIC_H

#include "process/process.h"

struct traffic_tally {
    double bytes, stalled_flops;
};

/* What the process's computation has drawn from memory so far, and has waited for it. */
struct traffic_tally computation_traffic_of(const struct process *self);

/* Once the first ranks have their cores. Does nothing unless a node's memory has a bandwidth. */
void computation_traffic_start(void);

#endif
