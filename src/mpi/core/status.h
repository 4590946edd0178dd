/* What we keep in the private part of an MPI_Status. */
#ifndef ORRERY_MPI_CORE_STATUS_H
#define ORRERY_MPI_CORE_STATUS_H

#include "mpi/core/types.h"

#include <string.h>

enum status_field {
    STATUS_SOURCE,
    STATUS_TAG,
    STATUS_ERROR,
    STATUS_CANCELLED
};

enum {
    STATUS_CANCELLED_AT = 2
};

static inline MPI_Count status_bytes(const MPI_Status *status)
{
    MPI_Count bytes = 0;

    memcpy(&bytes, status->MPI_internal, sizeof bytes);
    return bytes;
}

static inline void status_set_bytes(MPI_Status *status, MPI_Count bytes)
{
    memcpy(status->MPI_internal, &bytes, sizeof bytes);
}

/* Accepts MPI_STATUS_IGNORE. MPI_ERROR is left alone, as the standard asks. */
static inline void status_fill(MPI_Status *status, int source, int tag, MPI_Count bytes)
{
    if (!status)
        return;
    status->MPI_SOURCE = source;
    status->MPI_TAG = tag;
    status_set_bytes(status, bytes);
    status->MPI_internal[STATUS_CANCELLED_AT] = false;
}

#endif
