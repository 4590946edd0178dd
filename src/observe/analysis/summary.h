/* What -analyze prints. */
#ifndef ORRERY_OBSERVE_ANALYSIS_SUMMARY_H
#define ORRERY_OBSERVE_ANALYSIS_SUMMARY_H

#include "observe/analysis/results.h"

void summary_print(const struct results *results);

#endif
