/*
 * Bursts that do not fit this machine's cache together slow each other down. Where no comparison
 * with a solo can correct that, they take turns at home.
 */
#ifndef ORRERY_WORKERS_CROWDING_H
#define ORRERY_WORKERS_CROWDING_H

#include "workers/habits.h"

/* Seconds. Shorter bursts that never repeat add up to little. */
#define LONGEST_UNCORRECTED 0.02

void crowding_start(size_t worker_count);

/* The most that the ranks have held. For any thread. */
double crowding_job_bytes(void);

/* The length from which a burst at that place cannot be corrected. It may be 0, or infinite. */
double crowding_limit(const struct place *place);

/* Whether as many ranks as there are workers have more memory than the cache. For any thread. */
bool crowding_is_likely(void);

#endif
