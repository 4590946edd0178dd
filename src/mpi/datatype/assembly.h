/* Works out a datatype's size, bounds and layout from its recipe. */
#ifndef ORRERY_MPI_DATATYPE_ASSEMBLY_H
#define ORRERY_MPI_DATATYPE_ASSEMBLY_H

#include "mpi/datatype/recipe.h"

/*
 * Follows a valid recipe, with `types` in place of its own. The caller releases the result's
 * layout, even on failure. False if a size or a bound does not fit an MPI_Count.
 */
bool assemble(const struct recipe *recipe, struct datatype *const *types, struct datatype *result);

/* The indices of the arguments of the two array constructors. */
enum {
    SUBARRAY_SIZES = 1,
    SUBARRAY_SUBSIZES,
    SUBARRAY_STARTS,
    SUBARRAY_ORDER
};

enum {
    DARRAY_SIZE,
    DARRAY_RANK,
    DARRAY_GSIZES = 3,
    DARRAY_DISTRIBS,
    DARRAY_DARGS,
    DARRAY_PSIZES,
    DARRAY_ORDER
};

/* How many neighbouring indices of that dimension go to one process. */
MPI_Count darray_block_length(const struct recipe *recipe, MPI_Count dimension);

#endif
