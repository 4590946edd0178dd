/* How many of this machine's cores we may keep busy, and what they are like. */
#ifndef ORRERY_BASE_SYSTEM_REAL_CORES_H
#define ORRERY_BASE_SYSTEM_REAL_CORES_H

#include <sched.h>
#include <stddef.h>

/*
 * The physical cores among the `allowed` processors, within the quota of our control groups. At
 * least 1. `root` is where /proc and /sys are: "" except in tests.
 */
size_t real_cores_among(const cpu_set_t *allowed, const char *root);

/* Ours, as of the first call. A job must make that before it has ranks, which see their hosts'. */
const cpu_set_t *real_affinity(void);

/* The cores among those. */
size_t real_core_count(void);

/* The largest cache that a core can use. */
double real_cache_bytes(const char *root);

/* The processors from this one on are of a slower kind. CPU_SETSIZE if none is. */
int first_efficiency_core(void);

#endif
