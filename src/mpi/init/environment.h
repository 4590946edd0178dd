/* What a rank can learn about the implementation and the machine, and MPI's own allocator. */
#ifndef ORRERY_MPI_INIT_ENVIRONMENT_H
#define ORRERY_MPI_INIT_ENVIRONMENT_H

#include "mpi/objects/info.h"

/* What MPI_INFO_ENV holds for a rank that was started with those arguments. */
struct info *environment_describe(struct rank *self, int argc, char **argv);

/* The alignment that the hint mpi_minimum_memory_alignment asks for, or else the usual one. */
size_t environment_alignment(const struct info *hints);

/* Memory for the program, to be released with free(). Running out is MPI_ERR_NO_MEM. */
int environment_allocate(struct rank *self, size_t size, size_t alignment, void **memory);

#endif
