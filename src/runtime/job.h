/* The job, from its settings to its last line. */
#ifndef ORRERY_RUNTIME_JOB_H
#define ORRERY_RUNTIME_JOB_H

#include "process/image/image.h"

/* Runs the image's `main` once for each rank, and exits. */
_Noreturn void job_run(struct image *image, int argc, char **argv);

#endif
