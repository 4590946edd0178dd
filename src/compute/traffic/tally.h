/* What the probes of one burst have found. Rates are in bytes a second of this machine. */
#ifndef ORRERY_COMPUTE_TRAFFIC_TALLY_H
#define ORRERY_COMPUTE_TRAFFIC_TALLY_H

#include <stdbool.h>
#include <stdint.h>

/* A line that was still unused at the end of the burst. */
struct open_watch {
    uintptr_t address; /* 0 for none */
    double seconds;    /* of computation, for which the rank's cache would keep it */
};

struct probe_tally {
    int count;
    int glimpses;    /* those of them whose loop drew on memory, and was too short to give a rate */
    double streamed; /* a sum */
    double perhaps_streamed; /* the same, where the lines could not be watched for long enough */
    double highest, runner_up;
    double highest_dense; /* of those that no stride could have given */
    struct open_watch open_watch;
};

void tally_add(struct probe_tally *tally, double rate, bool has_watched_enough);

/*
 * A stride or a jump can pass for a sweep a hundred times as fast. So a high rate counts in full
 * only if it is dense, or another probe has come near it. `peak` remembers those of like bursts,
 * and is 0 at first.
 */
void tally_doubt_highest(struct probe_tally *tally, double *peak);

#endif
