/* What the probes of one burst have found. Rates are in bytes a second of this machine. */
#ifndef ORRERY_COMPUTE_TRAFFIC_TALLY_H
#define ORRERY_COMPUTE_TRAFFIC_TALLY_H

#include <stdint.h>

/* A line that was still unused at the end of the burst. */
struct open_watch {
    uintptr_t address; /* 0 for none */
    double seconds;    /* of computation. The rank's cache would surely keep it for half as long */
};

struct probe_tally {
    int count;
    int failures;            /* further probes, which could not follow the code */
    double streamed;         /* a sum */
    double perhaps_streamed; /* the same, where the lines could not be watched for long enough */
    struct open_watch open_watch;
};

#endif
