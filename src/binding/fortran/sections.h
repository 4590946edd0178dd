/*
 * The buffers of mpi_f08, which may be array sections with gaps. The standard has MPI see their
 * elements as if they lay side by side.
 */
#ifndef ORRERY_BINDING_FORTRAN_SECTIONS_H
#define ORRERY_BINDING_FORTRAN_SECTIONS_H

#include "binding/fortran/descriptor.h"
#include "binding/fortran/loans.h"

/* For how long a call uses a buffer. */
enum use {
    UNTIL_RETURN,
    UNTIL_COMPLETION, /* of its request */
    UNTIL_UNKNOWN
};

/* What C gets in the place of a buffer, its count and its datatype. */
struct section {
    void *address;
    MPI_Count count;
    MPI_Datatype type;
    bool owns_type;
    struct loan *copy; /* may be NULL */
};

/*
 * Gaps are described by a new datatype if possible, and else the elements are copied.
 * MPI_DATATYPE_NULL stands for a buffer whose datatype cannot be replaced.
 */
struct section section_open(const struct descriptor *array, MPI_Count count, MPI_Datatype type,
                            bool is_written, enum use use, const char *call);

/* After the call, with the request that it gave or MPI_REQUEST_NULL. */
void section_close(struct section *section, MPI_Request request);

/* The address of an array that must have no gaps. */
void *section_whole(const struct descriptor *array, const char *call);

#endif
