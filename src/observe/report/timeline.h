/* What each rank did when, and who sent what to whom, in a size that does not grow with the run. */
#ifndef ORRERY_OBSERVE_REPORT_TIMELINE_H
#define ORRERY_OBSERVE_REPORT_TIMELINE_H

#include "observe/analysis/results.h"
#include "observe/files/json.h"

void timeline_start(void);
json_t *timeline_json(const struct results *results);
json_t *matrix_json(const struct results *results);

#endif
