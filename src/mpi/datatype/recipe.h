/* How a derived datatype was made. */
#ifndef ORRERY_MPI_DATATYPE_RECIPE_H
#define ORRERY_MPI_DATATYPE_RECIPE_H

#include "mpi/datatype/datatype.h"

/* The constructor's arguments, in the order of its parameters. One block, released by free(). */
struct recipe {
    int combiner;
    bool is_large; /* made by a large-count call */
    MPI_Count number_count, type_count;
    struct datatype **types; /* held */
    struct datatype *next_doomed;
    MPI_Count numbers[];
};

#endif
