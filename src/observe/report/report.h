/* The report: one page that holds its data, or the data alone. */
#ifndef ORRERY_OBSERVE_REPORT_REPORT_H
#define ORRERY_OBSERVE_REPORT_REPORT_H

#include "observe/analysis/results.h"

/* Stops the job if the report could not be written. */
void report_start(void);

/* False after a complaint. */
bool report_write(const struct results *results, const char *command);

#endif
