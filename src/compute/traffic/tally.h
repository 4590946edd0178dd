/* What the probes of one burst have found. Rates are in bytes a second of this machine. */
#ifndef ORRERY_COMPUTE_TRAFFIC_TALLY_H
#define ORRERY_COMPUTE_TRAFFIC_TALLY_H

#include <stdint.h>

/* No node is short of this much for each core. */
#define LEAST_RATE 1e8

struct probe_tally {
    int count;
    int failures;            /* further probes, which could not follow the code */
    double streamed;         /* a sum */
    double perhaps_streamed; /* the same, where the lines could not be watched for long enough */
    double fresh;            /* a sum, of the rates at which lines were new to the window */
    uintptr_t open_line;     /* one that was still unused at the end of the burst; or 0 */
};

#endif
