/* MPI's own allocator. */
#ifndef ORRERY_MPI_OBJECTS_MEMORY_H
#define ORRERY_MPI_OBJECTS_MEMORY_H

#include "mpi/objects/info.h"

/* The alignment that the hint mpi_minimum_memory_alignment asks for, or else the usual one. */
size_t memory_alignment(const struct info *hints);

/* Memory for the program, to be released with free(). Running out is MPI_ERR_NO_MEM. */
int memory_allocate(struct rank *self, size_t size, size_t alignment, void **memory);

#endif
