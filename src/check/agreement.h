/* Whether data that was sent as one type may be received as another. */
#ifndef ORRERY_CHECK_AGREEMENT_H
#define ORRERY_CHECK_AGREEMENT_H

#include "mpi/datatype/datatype.h"

struct clash {
    MPI_Count element;
    const struct datatype *first, *second; /* NULL if there is none */
};

/*
 * The first basic element that differs within `bytes` of data. MPI_BYTE and MPI_PACKED agree with
 * all, and so do two names for one representation, such as MPI_INT and MPI_INT32_T.
 */
struct clash signatures_compare(struct datatype *first, struct datatype *second, MPI_Count bytes);

static inline bool signatures_agree(struct datatype *first, struct datatype *second,
                                    MPI_Count bytes)
{
    return first == second || !signatures_compare(first, second, bytes).first;
}

#endif
