/*
 * What a sweep is to run. A point of the grid has one value on each axis, and a run is one repeat
 * of a point. Runs are numbered from 0, a whole repeat of the grid at a time.
 */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_CAMPAIGN_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_CAMPAIGN_H

#include "commands/common/command.h"

#include <jansson.h>
#include <stdbool.h>

enum {
    FORMAT_VERSION = 1, /* of every file in a sweep's folder */
    MOST_RUNS = 100000
};

/* An axis with either of these names is that; one with a slash is a setting; else a parameter. */
#define RANKS_AXIS "ranks"
#define PLATFORM_AXIS "platform"

struct grid_axis {
    const char *name;
    const json_t *values; /* strings */
    size_t count;
    size_t stride; /* between points that differ by one step on this axis alone */
};

struct campaign {
    json_t *definition; /* which owns the strings */
    const char *directory;
    const char *input; /* may be NULL */
    const json_t *command;
    struct grid_axis *axes;
    size_t axis_count, point_count, repeats, run_count, first_seed;
};

/* Stops the command, naming `source`, if the definition is not valid. */
struct campaign campaign_from(json_t *definition, const char *source);

/* NULL if there is none. */
const struct grid_axis *campaign_axis(const struct campaign *campaign, const char *name);

/* A run's number will do for that of its point. */
size_t axis_step(const struct grid_axis *axis, size_t point);
const char *axis_value(const struct grid_axis *axis, size_t point);

bool is_setting(const char *axis_name);
bool is_smpirun(const char *word);

/* If the word is that flag of smpirun, with one dash or two: "" or "=VALUE". Else NULL. */
const char *flag_rest(const char *word, const char *flag);

size_t run_seed(const struct campaign *campaign, size_t run);

/* The text with the run's value for each {NAME}, to free. */
char *run_expand(const struct campaign *campaign, size_t run, const char *text);

/* The whole command line, which starts with smpirun. It owns its words. */
struct command run_command(const struct campaign *campaign, size_t run);
void run_command_free(struct command *command);

/* As "ranks=4, size=10", to free. Leaves out `except`, and the axes that have only one value. */
char *point_label(const struct campaign *campaign, size_t point, const struct grid_axis *except);

#endif
