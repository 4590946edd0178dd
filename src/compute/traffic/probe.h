/*
 * Finds how fast the running burst draws on memory, with no counter of the processor's. A probe
 * interrupts it, drops lines around its operands from the caches, and soon sees which are back:
 * that gives each array's rate. It counts as traffic if the operand's line is not used again, while
 * more bytes go by than the simulated core has cache for.
 */
#ifndef ORRERY_COMPUTE_TRAFFIC_PROBE_H
#define ORRERY_COMPUTE_TRAFFIC_PROBE_H

#include "process/process.h"

/* A line that was still unused at the end of the burst. */
struct open_watch {
    uintptr_t address; /* 0 for none */
    double seconds;    /* of computation, for which the rank's cache would keep it */
};

/* Sums of rates, in bytes a second of this machine. */
struct probe_tally {
    int count;
    double streamed;
    double perhaps_streamed; /* where the lines could not be watched for long enough */
    struct open_watch open_watch;
};

/*
 * False if this machine cannot be probed. `cache_of` is called from a handler, and gives the bytes
 * of cache that the process has, or a negative number if it is to be left alone.
 */
bool probes_start(double (*cache_of)(const struct process *self));

/* At the end of each measured burst. Returns what the probes have found in it. */
struct probe_tally probes_collect(void);

#endif
