/* The report's data, as docs/analysis.md describes it. */
#ifndef ORRERY_OBSERVE_REPORT_DATA_H
#define ORRERY_OBSERVE_REPORT_DATA_H

#include "observe/analysis/results.h"
#include "observe/files/json.h"

json_t *report_data(const struct results *results, const char *command);

#endif
