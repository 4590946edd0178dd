/* scaling.svg: the results along one axis, with a curve for each place on the others. */
#ifndef ORRERY_TOOLS_SWEEP_CURVES_H
#define ORRERY_TOOLS_SWEEP_CURVES_H

#include "orrery/sweep/results.h"

void curves_write(const struct results *results);

#endif
