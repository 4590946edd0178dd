/* A datatype's signature: the sequence of its basic elements, wherever they lie. */
#ifndef ORRERY_MPI_DATATYPE_SIGNATURE_H
#define ORRERY_MPI_DATATYPE_SIGNATURE_H

#include "mpi/datatype/datatype.h"

enum measure {
    IN_NATIVE_BYTES,
    IN_ELEMENTS,
};

/* Restates an amount of data of the type. MPI_UNDEFINED if it ends inside a basic element. */
MPI_Count signature_restate(const struct datatype *type, MPI_Count amount, enum measure from,
                            enum measure to);

/* Gets each series of elements of one named type, never a pair. False ends the walk. */
typedef bool signature_visitor(void *context, const struct datatype *basic, MPI_Count count);

/* Visits the signature of `count` copies of the type. False if the visitor ended it. */
bool signature_walk(const struct datatype *type, MPI_Count count, signature_visitor *visit,
                    void *context);

#endif
