/* results.csv, with a row for each run, and summary.csv, with one for each point. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_TABLES_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_TABLES_H

#include "commands/orrery/sweep/results.h"

void tables_write(const struct results *results);

/* Whether a parameter of this name would clash with another column. */
bool is_own_column(const char *name);

#endif
