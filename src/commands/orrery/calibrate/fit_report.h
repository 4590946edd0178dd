/* How well a calibrated machine's ping-pong matches the median measured time of each size. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_FIT_REPORT_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_FIT_REPORT_H

#include "commands/orrery/calibrate/platform_file.h"

/* On standard output. */
void fit_print(const struct machine *machine);

void fit_warn_if_poor(const struct machine *machine);

/* The times and the errors, as SVG. */
void fit_plot(const char *path, const struct machine *machine);

#endif
