/* What a user should know first, in plain words. */
#ifndef ORRERY_OBSERVE_ANALYSIS_FINDINGS_H
#define ORRERY_OBSERVE_ANALYSIS_FINDINGS_H

#include "observe/analysis/results.h"

struct finding {
    const char *kind; /* one of those in docs/analysis.md */
    char *title, *text;
    double seconds; /* of the run that are at stake; 0 for a remark */
};

/* Causes of lost time come first, the gravest on top. Then their symptoms, and then remarks. */
struct roster findings_from(const struct results *results);

#endif
