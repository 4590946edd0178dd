/* The report's data, as docs/analysis.md describes it. */
#ifndef ORRERY_OBSERVE_REPORT_DATA_H
#define ORRERY_OBSERVE_REPORT_DATA_H

#include "observe/analysis/results.h"

#include <stdio.h>

/* False if it cannot be put into JSON. */
bool report_data_write(FILE *file, const struct results *results, const char *command);

#endif
