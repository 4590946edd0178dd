/* Fits the timing model of docs/timing.md to measured messages. Sizes include the envelope. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_NETWORK_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_NETWORK_H

#include "commands/orrery/calibrate/timings.h"

struct range {
    double from; /* its least size */
    struct line send, isend, receive;
    double latency_factor, bandwidth_factor;
};

struct route_figures {
    double latency, bandwidth;
};

/* Free `ranges`. */
struct network {
    struct range *ranges;
    size_t range_count;
    struct route_figures routes[PLACES]; /* one that was not measured is a copy of the other */
    double eager_limit, detached_limit;  /* of payloads */
};

/* Stops the command if there are too few sizes. */
struct network network_fit(const struct timings *timings);

/* What a simulated ping-pong then takes, one way. */
double network_time(const struct network *network, enum place place, double size);

#endif
