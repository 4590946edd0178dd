/* The energy plug-ins: the joules that hosts and links take, from the start of the run. */
#ifndef ORRERY_MODEL_HOST_ENERGY_H
#define ORRERY_MODEL_HOST_ENERGY_H

#include "platform/platform.h"

/* Made at the first call. A meter never goes back: an earlier date counts as its latest. */
struct meter *meter_of(uint32_t host);

/* That many more ranks compute on the host from that date on. */
void meter_count_bursts(struct meter *meter, double date, int change);
void meter_set_pstate(struct meter *meter, double date, const struct host_spec *spec);
double meter_read(struct meter *meter, double date);

/* Prints the figures of the plug-ins that are on, for a run that ends at that date. */
void energy_report(double end);

#endif
