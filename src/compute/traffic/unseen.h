/* Tells the user when traffic to memory that would matter has not been measured. */
#ifndef ORRERY_COMPUTE_TRAFFIC_UNSEEN_H
#define ORRERY_COMPUTE_TRAFFIC_UNSEEN_H

#include "compute/traffic/tally.h"
#include "process/process.h"

/* A burst on a machine that cannot be probed. */
void unseen_note_unprobed(double seconds);

void unseen_note_probes(const struct process *self, const struct probe_tally *tally);

/* For the run's summary. */
void unseen_traffic_report(void);

#endif
