/* The calls that read and write a status. */
#include "mpi/core/status.h"

#include "mpi/calls/request.h"
#include "mpi/datatype/datatype.h"

int mpi_get_count(struct rank *self, const MPI_Status *status, struct datatype *datatype,
                  MPI_Count *count)
{
    MPI_Count bytes = status_bytes(status);

    (void)self;
    if (datatype->size == 0)
        *count = bytes == 0 ? 0 : MPI_UNDEFINED;
    else
        *count = bytes % datatype->size == 0 ? bytes / datatype->size : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

static int *field_of(const MPI_Status *status, enum status_field field)
{
    MPI_Status *fields = (MPI_Status *)status;

    switch (field) {
    case STATUS_SOURCE:
        return &fields->MPI_SOURCE;
    case STATUS_TAG:
        return &fields->MPI_TAG;
    case STATUS_ERROR:
        return &fields->MPI_ERROR;
    default:
        return &fields->MPI_internal[STATUS_CANCELLED_AT];
    }
}

int mpi_status_get(struct rank *self, const MPI_Status *status, int *flag, int field)
{
    (void)self;
    *flag = *field_of(status, field);
    return MPI_SUCCESS;
}

int mpi_status_set(struct rank *self, MPI_Status *status, int flag, int field)
{
    (void)self;
    *field_of(status, field) = field == STATUS_CANCELLED ? flag != 0 : flag;
    return MPI_SUCCESS;
}
