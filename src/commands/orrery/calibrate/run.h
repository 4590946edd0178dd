/* Builds our benchmark and runs it. A failure stops the command. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_RUN_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_RUN_H

#include "commands/common/command.h"

/* Returns what it printed, to free. With an empty launcher, it runs by itself. */
char *run_benchmark(const struct command *compiler, const struct command *launcher,
                    const char *largest, const char *rounds);

/* The path of its installed source, to free. */
char *benchmark_source(void);

#endif
