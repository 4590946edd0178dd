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

#include <ucontext.h>

/*
 * False if this machine cannot be probed. `cache_of` is called from a handler, and gives the bytes
 * of cache that the process has, or a negative number if it is to be left alone.
 */
bool probes_start(double (*cache_of)(const struct process *self));

/*
 * For the end of another CPU timer's handler, which would take most of a probe's first window. From
 * then on, probes start only there.
 */
void probes_follow_tick(const ucontext_t *registers);

/* Whether the burst that has just ended has cut a first window short. */
bool probe_is_marking(void);

/*
 * At the end of each measured burst. Returns what the probes have found in it. `brief_seconds` is 0
 * unless the burst is too short for a window, and then the length that it has without a probe.
 */
struct probe_tally probes_collect(double brief_seconds);

#endif
