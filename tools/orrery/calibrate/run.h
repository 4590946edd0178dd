/* Builds our benchmark and runs it. A failure stops the command. */
#ifndef ORRERY_TOOLS_CALIBRATE_RUN_H
#define ORRERY_TOOLS_CALIBRATE_RUN_H

#include "command.h"

/* Returns what it printed, to free. The launcher may be empty, and `largest` NULL. */
char *run_benchmark(const struct command *compiler, const struct command *launcher,
                    const char *largest);

/* The path of its installed source, to free. */
char *benchmark_source(void);

#endif
