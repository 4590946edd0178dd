/* What a datatype would be, had it been built from predefined types of other sizes. */
#ifndef ORRERY_MPI_DATATYPE_REASSEMBLY_H
#define ORRERY_MPI_DATATYPE_REASSEMBLY_H

#include "mpi/datatype/datatype.h"

/* Gives the size, bounds and layout that stand for a predefined type. False if there are none. */
typedef bool basic_shaper(void *context, const struct datatype *basic, struct datatype *shape);

/*
 * False if the shaper fails, or if a size or a bound does not fit an MPI_Count. On success, the
 * caller releases the shape's layout.
 */
bool reassemble(const struct datatype *type, basic_shaper *shaper, void *context,
                struct datatype *shape);

#endif
