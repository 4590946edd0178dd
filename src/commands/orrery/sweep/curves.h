/* scaling.svg: the results along one axis, with a curve for each place on the others. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_CURVES_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_CURVES_H

#include "commands/orrery/sweep/results.h"

void curves_write(const struct results *results);

#endif
