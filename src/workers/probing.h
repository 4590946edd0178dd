/* Probes of memory traffic see only bursts at home. Which stay for them, and what they show. */
#ifndef ORRERY_WORKERS_PROBING_H
#define ORRERY_WORKERS_PROBING_H

#include "workers/habits.h"

/* The seconds of a place's bursts at home, after which its memory traffic is known. */
#define LEAST_PROBED 0.05

/* Ask once for each burst that could leave. One that is cold at home would be slowed by staying. */
bool probing_wants(const struct forecast *forecast, bool is_cold_at_home, size_t worker_count);

/* Of a burst that has stayed. The traffic is in bytes a second. */
void probing_note(struct place *place, double seconds, double traffic);

#endif
