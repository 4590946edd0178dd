/* Builds our benchmark and runs it. A failure stops the command. */
#ifndef ORRERY_TOOLS_CALIBRATE_RUN_H
#define ORRERY_TOOLS_CALIBRATE_RUN_H

#include "command.h"

/* Returns what it printed, to free. With an empty launcher, it runs by itself. */
char *run_benchmark(const struct command *compiler, const struct command *launcher,
                    const char *largest, const char *rounds);

/* The path of its installed source, to free. */
char *benchmark_source(void);

#endif
