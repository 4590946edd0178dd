/* How much a burst draws from memory: at the rate that was stated, or that probes have found. */
#ifndef ORRERY_COMPUTE_TRAFFIC_RATES_H
#define ORRERY_COMPUTE_TRAFFIC_RATES_H

#include "compute/burst.h"

void rates_start(void);

/* In bytes copied. Every measured burst must come here, as it ends the probe in progress. */
double rates_bytes_of(const struct process *self, const struct burst_record *burst);

#endif
