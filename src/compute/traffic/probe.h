/*
 * Finds how fast the running burst draws on memory, with no counter of the processor's. A probe
 * interrupts it, drops lines around its operands from the caches, and soon sees which are back:
 * that gives each array's rate. It counts as traffic if the operand's line is not used again, while
 * more bytes go by than the simulated core has cache for.
 */
#ifndef ORRERY_COMPUTE_TRAFFIC_PROBE_H
#define ORRERY_COMPUTE_TRAFFIC_PROBE_H

#include "compute/traffic/tally.h"
#include "process/process.h"

/*
 * False if this machine cannot be probed. `cache_of` is called from a handler, and gives the bytes
 * of cache that the process has, or a negative number if it is to be left alone.
 */
bool probes_start(double (*cache_of)(const struct process *self));

/* At the end of each measured burst. Returns what the probes have found in it. */
struct probe_tally probes_collect(void);

#endif
