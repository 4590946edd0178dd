/* The files that a job writes about itself, which are checked before it starts. */
#ifndef ORRERY_OBSERVE_FILES_JOB_OUTPUT_H
#define ORRERY_OBSERVE_FILES_JOB_OUTPUT_H

#include "base/output.h"

/* Stops the job if the file could not be written, or is one of the job's others. */
void output_prepare(struct output *output, const char *name, const char *role);

/* Of the trace. A platform file cannot have it replace anything but a .trace file. */
const char *output_trace_name(const char *usual);

#endif
