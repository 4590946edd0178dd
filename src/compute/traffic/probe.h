/*
 * Finds how fast the running burst draws on memory, with no counter of the processor's. A probe
 * interrupts it twice, a window apart, and a preview lists the lines that it uses in between.
 * Then some of those lines are watched, while more bytes go by than the
 * simulated core has cache for.
 */
#ifndef ORRERY_COMPUTE_TRAFFIC_PROBE_H
#define ORRERY_COMPUTE_TRAFFIC_PROBE_H

#include "compute/traffic/tally.h"
#include "process/process.h"

#include <ucontext.h>

/* Seconds. */
#define PROBE_WINDOW 50e-6

/*
 * False if this machine cannot be probed. `cache_of` is called from a handler, and gives the bytes
 * of cache that the process has, or a negative number if it is to be left alone.
 */
bool probes_start(double (*cache_of)(const struct process *self));

/* For a job with another CPU timer, whose handler would take most of a window. */
void probes_leave_start_to_ticks(void);

/* At the end of that handler. */
void probes_follow_tick(const ucontext_t *registers);

/* At the end of any other ticker's handler, whose time would pass for the program's. */
void probes_reopen_window(void);

/* Between bursts, when too little is known of them: brings the next probe forward. */
void probes_hasten(void);

/* Whether the burst that has just ended has cut a window short. */
bool probe_is_timing(void);

/*
 * At the end of each measured burst. Returns what the probes have found in it. `brief_seconds` is 0
 * unless the burst is too short for a window, and then the length that it has without a probe.
 */
struct probe_tally probes_collect(double brief_seconds);

#endif
