/* One command, run again and again in set-ups that a seed chooses. */
#ifndef ORRERY_COMMANDS_ORRERY_MEASURE_EXPERIMENT_H
#define ORRERY_COMMANDS_ORRERY_MEASURE_EXPERIMENT_H

#include "commands/orrery/measure/series.h"

#include <getopt.h>
#include <gsl/gsl_rng.h>

enum {
    DEFAULT_RUNS = 15
};

/* What measure and compare both take. */
struct plan {
    uint32_t runs; /* 0 when not given */
    uint32_t seed;
    double compute_noise, network_noise;
    bool keeps_link_order;
};

#define PLAN_DEFAULTS                                                                              \
    {                                                                                              \
        .seed = 1                                                                                  \
    }

#define PLAN_OPTIONS                                                                               \
    {"runs", required_argument, NULL, 'n'}, {"seed", required_argument, NULL, 's'},                \
        {"compute-noise", required_argument, NULL, 'C'},                                           \
        {"network-noise", required_argument, NULL, 'N'},                                           \
    {                                                                                              \
        "no-relink", no_argument, NULL, 'R'                                                        \
    }

#define PLAN_HELP                                                                                  \
    "  -n, --runs N           runs of a command (default 15)\n"                                    \
    "  --seed N               chooses the seed of each run (default 1)\n"                          \
    "  --compute-noise SHARE  deviation of a random factor on each burst, such as 5%\n"            \
    "  --network-noise SHARE  the same on each message\n"                                          \
    "  --no-relink            keep the link order of a program built with -relinkable\n"

/* False when the option is not one of those. */
bool plan_take_option(struct plan *plan, int option, const char *value);

/* The source of seeds, to free with gsl_rng_free(). */
gsl_rng *plan_dice(const struct plan *plan);

struct experiment {
    const struct plan *plan;
    const struct command *command;
    const char *relinkable; /* one of the command's words, or NULL */
    struct series series;
};

struct experiment experiment_start(const struct plan *plan, const struct command *command);

/* Adds a run to the series. Stops this command if it fails. */
void experiment_run(struct experiment *experiment, gsl_rng *dice);

/* A line on standard output. */
void experiment_print_variations(const struct experiment *experiment);

#endif
