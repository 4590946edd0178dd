/* Changes a blueprint's figures until its simulated benchmarks take the measured times. */
#ifndef ORRERY_COMMANDS_ORRERY_FIT_SEARCH_H
#define ORRERY_COMMANDS_ORRERY_FIT_SEARCH_H

#include "commands/orrery/fit/blueprint.h"

/* By row, ln(predicted / measured). Free both. */
struct fit_errors {
    double *unseen; /* of the rows left out, by a fit of the others */
    double *final;  /* of all but the costly rows, by the fit that then takes them all in */
};

/* The rows are prepared, and the blueprint has its guesses. The same input gives the same fit. */
struct fit_errors search_figures(struct blueprint *blueprint, const struct rows *rows);

#endif
