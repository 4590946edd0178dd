/* The predictions of one command, run several times, and the JSON that keeps them. */
#ifndef ORRERY_COMMANDS_ORRERY_MEASURE_SERIES_H
#define ORRERY_COMMANDS_ORRERY_MEASURE_SERIES_H

#include "commands/orrery/common/document.h"
#include "commands/orrery/common/estimate.h"

#include <stdint.h>

enum {
    MOST_RUNS = 100000
};

struct series {
    /* Command, platform and all else but the runs. */
    json_t *description;
    double *seconds;
    uint32_t *seeds;
    size_t count;
};

void series_add(struct series *series, uint32_t seed, double seconds);
void series_destroy(struct series *series);
struct estimate series_estimate(const struct series *series);

/* The command as one line, to free. */
char *series_command(const struct series *series);

/* "1.23 s ± 0.4% (95% confidence interval ...; 15 runs)" and a new line, on standard output. */
void series_print(const struct series *series);

/* A new reference. */
json_t *series_to_json(const struct series *series);

/* Stops the command at a file that `orrery measure` cannot have written. */
struct series series_load(const char *path);

#endif
