/* Traces for viewers: Paje, Paraver, OTF2 and Perfetto. */
#ifndef ORRERY_OBSERVE_TRACES_TRACE_H
#define ORRERY_OBSERVE_TRACES_TRACE_H

#include "observe/analysis/results.h"

/* Stops the job if the trace could not be written. */
void trace_start(void);

/* False after a complaint. */
bool trace_write(const struct results *results, const char *command);

#endif
