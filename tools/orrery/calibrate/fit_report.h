/* How well a calibrated machine's ping-pong matches the median measured time of each size. */
#ifndef ORRERY_TOOLS_CALIBRATE_FIT_REPORT_H
#define ORRERY_TOOLS_CALIBRATE_FIT_REPORT_H

#include "orrery/calibrate/platform_file.h"

/* On standard output. */
void fit_print(const struct machine *machine);

void fit_warn_if_poor(const struct machine *machine);

/* The times and the errors, as SVG. */
void fit_plot(const char *path, const struct machine *machine);

#endif
