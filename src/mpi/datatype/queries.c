/* Sizes, bounds, addresses and counts of elements. */
#include "mpi/calls/datatype.h"
#include "mpi/core/status.h"
#include "mpi/datatype/named.h"
#include "mpi/datatype/signature.h"

int mpi_type_size(struct rank *self, struct datatype *datatype, MPI_Count *size)
{
    (void)self;
    *size = datatype->size;
    return MPI_SUCCESS;
}

int mpi_type_get_extent(struct rank *self, struct datatype *datatype, MPI_Count *lb,
                        MPI_Count *extent)
{
    (void)self;
    *lb = datatype->lb;
    *extent = datatype->extent;
    return MPI_SUCCESS;
}

int mpi_type_get_true_extent(struct rank *self, struct datatype *datatype, MPI_Count *true_lb,
                             MPI_Count *true_extent)
{
    (void)self;
    *true_lb = datatype->true_lb;
    *true_extent = datatype->true_extent;
    return MPI_SUCCESS;
}

int mpi_type_extent(struct rank *self, struct datatype *datatype, MPI_Count *extent)
{
    (void)self;
    *extent = datatype->extent;
    return MPI_SUCCESS;
}

int mpi_type_lb(struct rank *self, struct datatype *datatype, MPI_Count *displacement)
{
    (void)self;
    *displacement = datatype->lb;
    return MPI_SUCCESS;
}

int mpi_type_ub(struct rank *self, struct datatype *datatype, MPI_Count *displacement)
{
    (void)self;
    *displacement = datatype->lb + datatype->extent;
    return MPI_SUCCESS;
}

/* The standard lets an implementation answer MPI_DATATYPE_NULL for pairs that have no name. */
int mpi_type_get_value_index(struct rank *self, struct datatype *value_type,
                             struct datatype *index_type, MPI_Datatype *pair_type)
{
    (void)self;
    *pair_type = named_pair(value_type->handle, index_type->handle);
    return MPI_SUCCESS;
}

int mpi_get_address(struct rank *self, const void *location, MPI_Aint *address)
{
    (void)self;
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}

int mpi_get_elements(struct rank *self, const MPI_Status *status, struct datatype *datatype,
                     MPI_Count *count)
{
    if (status_bytes(status) < 0)
        return FAIL(self, MPI_ERR_ARG, "status was not filled in by MPI");
    *count = signature_restate(datatype, status_bytes(status), IN_NATIVE_BYTES, IN_ELEMENTS);
    return MPI_SUCCESS;
}

int mpi_status_set_elements(struct rank *self, MPI_Status *status, struct datatype *datatype,
                            MPI_Count count)
{
    if (count > 0 &&
        (datatype->size == 0 || count / datatype->elements > INT64_MAX / datatype->size))
        return FAIL(self, MPI_ERR_COUNT, "count is %lld, more than data of that type can have",
                    (long long)count);
    status_set_bytes(status, signature_restate(datatype, count, IN_ELEMENTS, IN_NATIVE_BYTES));
    return MPI_SUCCESS;
}
