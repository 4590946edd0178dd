/* The end of the job after MPI_Abort or a fatal error. */
#ifndef ORRERY_MPI_CORE_FATAL_H
#define ORRERY_MPI_CORE_FATAL_H

#include "mpi/core/rank.h"

/* For a failure whose message is already out. `process` may be NULL. Never returns. */
extern void (*job_on_fatal)(struct process *process, int status);

/* Lets all that is due before the rank's clock happen, then prints the line and ends the job. */
COLD _Noreturn void job_end_fatally(struct rank *self, int status, const char *line);

#endif
