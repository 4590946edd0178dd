/* Two series side by side: the density of each, its runs, and its mean with the interval. */
#ifndef ORRERY_COMMANDS_ORRERY_MEASURE_VIOLINS_H
#define ORRERY_COMMANDS_ORRERY_MEASURE_VIOLINS_H

#include "commands/orrery/measure/series.h"

void violins_save(const char *path, const char *title, const struct series pair[2]);

#endif
