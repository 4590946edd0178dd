/* Tells the user how good a fit is, and what it rests on. */
#ifndef ORRERY_COMMANDS_ORRERY_FIT_VERDICT_H
#define ORRERY_COMMANDS_ORRERY_FIT_VERDICT_H

#include "commands/orrery/fit/search.h"

/* On standard output. */
void verdict_print(const struct blueprint *blueprint, const struct rows *rows,
                   struct fit_errors errors);

void verdict_warn_if_poor(const struct rows *rows, struct fit_errors errors);

/* Predicted against measured, as SVG. */
void verdict_plot(const char *path, const struct rows *rows, struct fit_errors errors);

#endif
