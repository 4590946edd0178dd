/* What a subcommand writes: held in memory, then saved whole. Any failure stops the command. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_OUTPUT_H
#define ORRERY_COMMANDS_ORRERY_COMMON_OUTPUT_H

#include "commands/common/command.h"

#include <stdio.h>

/* Must not move while it is open. */
struct held_output {
    const char *path;
    FILE *stream;
    char *bytes;
    size_t length;
};

/* Stops the command if the path cannot be written. Call it before any long work. */
void output_check(const char *path);

/* Stops the command if writing `path` would replace `input`. Either may be NULL. */
void output_protect(const char *path, const char *input);

/* Both, for each file that the command names or its job will use. A NULL path passes. */
void output_check_beside(const struct command *command, const char *path);

/* The stream is in memory: nothing touches the disk until it is closed. "-" is standard output. */
FILE *held_output_open(struct held_output *output, const char *path);
void held_output_close(struct held_output *output);

#endif
