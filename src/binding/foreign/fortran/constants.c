/* fortran/constants.h, for the ABI that the program has. */
#include "binding/fortran/constants.h"

#include "binding/foreign/dialect.h"
#include "binding/fortran/common_blocks.h"
#include "binding/services.h"

static bool is_sentinel(const void *address, enum sentinel sentinel, const void *standard)
{
    const struct dialect *dialect = orrery_dialect(LANGUAGE_FORTRAN);

    address = orrery_original_address(address);
    if (!dialect)
        return address == standard;
    return address && (address == dialect->abi->legacy_sentinels[sentinel] ||
                       address == dialect->abi->modern_sentinels[sentinel]);
}

void *address_of(void *buffer)
{
    if (is_sentinel(buffer, SENTINEL_BOTTOM, &orrery_sentinels_.bottom))
        return MPI_BOTTOM;
    if (is_sentinel(buffer, SENTINEL_IN_PLACE, &orrery_sentinels_.in_place))
        return MPI_IN_PLACE;
    if (is_sentinel(buffer, SENTINEL_BUFFER_AUTOMATIC, &orrery_sentinels_.buffer_automatic))
        return MPI_BUFFER_AUTOMATIC;
    return buffer;
}

MPI_Status *status_of(MPI_Status *status)
{
    bool is_ignored = is_standard_status_ignore(orrery_original_address(status)) ||
                      is_sentinel(status, SENTINEL_STATUS_IGNORE, NULL) ||
                      is_sentinel(status, SENTINEL_STATUSES_IGNORE, NULL);

    return is_ignored ? MPI_STATUS_IGNORE : status;
}

int *weights_of(MPI_Fint *weights)
{
    if (is_sentinel(weights, SENTINEL_UNWEIGHTED, &orrery_sentinels_.unweighted))
        return MPI_UNWEIGHTED;
    if (is_sentinel(weights, SENTINEL_WEIGHTS_EMPTY, &orrery_sentinels_.weights_empty))
        return MPI_WEIGHTS_EMPTY;
    return weights;
}

int *errcodes_of(MPI_Fint *errcodes)
{
    if (is_sentinel(errcodes, SENTINEL_ERRCODES_IGNORE, &orrery_sentinels_.errcodes_ignore))
        return MPI_ERRCODES_IGNORE;
    return errcodes;
}

bool is_argv_null(const char *argv)
{
    return is_sentinel(argv, SENTINEL_ARGV_NULL, &orrery_sentinels_.argv_null);
}

bool is_argvs_null(const char *argvs)
{
    return is_sentinel(argvs, SENTINEL_ARGVS_NULL, &orrery_sentinels_.argvs_null);
}

static mpi_word standard_value(enum family family, mpi_word value)
{
    const struct dialect *dialect = orrery_dialect(LANGUAGE_FORTRAN);

    return dialect ? orrery_to_ours(dialect, family, value) : value;
}

bool is_comm_null(MPI_Comm comm)
{
    return standard_value(FAMILY_COMM, (mpi_word)comm) == (mpi_word)MPI_COMM_NULL;
}

int standard_error(int error)
{
    return (int)standard_value(FAMILY_ERROR, error);
}

int standard_keyval(int keyval)
{
    return (int)standard_value(FAMILY_KEYVAL, keyval);
}

int standard_topology(int topology)
{
    return (int)standard_value(FAMILY_TOPOLOGY, topology);
}
