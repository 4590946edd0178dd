/* What sampling measured, and how much of the prediction rests on it. */
#ifndef ORRERY_COMPUTE_SAMPLE_REPORT_H
#define ORRERY_COMPUTE_SAMPLE_REPORT_H

#include "compute/statistics.h"

#include <stddef.h>

/* One set of statistics: a GLOBAL site has one, and a LOCAL site one for each rank. */
struct smpi_sample_place {
    struct statistics seconds;
    /* Apart, as only the flops depend on the host that skips the block. */
    struct statistics flops, sleep;
    double skipped_runs;
    struct sample_site *site;
    struct smpi_sample_place *next;
};

/* Lists a new place under its file, line and tag, which are copied. */
void sample_report_enrol(struct smpi_sample_place *place, const char *file, int line,
                         const char *tag);

/* Notes simulated time that a rank spent at the place, running its block or skipping it. */
void sample_report_charge(const struct smpi_sample_place *place, size_t rank, double seconds,
                          bool was_skipped);

/* Says nothing if the program sampled nothing. */
void sample_report_print(double predicted_seconds);

#endif
