#include "binding/fortran/entry.h"

struct generalized {
    void (*query)(MPI_Aint *extra_state, MPI_Status *status, MPI_Fint *ierror);
    void (*release)(MPI_Aint *extra_state, MPI_Fint *ierror);
    void (*cancel)(MPI_Aint *extra_state, MPI_Fint *is_complete, MPI_Fint *ierror);
    MPI_Aint *extra_state;
};

static int call_query(void *state, MPI_Status *status)
{
    const struct generalized *own = state;
    MPI_Fint error = MPI_SUCCESS;

    own->query(own->extra_state, status, &error);
    return error;
}

static int call_release(void *state)
{
    struct generalized *own = state;
    MPI_Fint error = MPI_SUCCESS;

    own->release(own->extra_state, &error);
    free(own);
    return error;
}

static int call_cancel(void *state, int is_complete)
{
    const struct generalized *own = state;
    MPI_Fint error = MPI_SUCCESS;

    own->cancel(own->extra_state, &is_complete, &error);
    return error;
}

int fortran_grequest_start(void *query, void *release, void *cancel, MPI_Aint *extra_state,
                           MPI_Request *request)
{
    struct generalized *own = allocate_or_refuse(sizeof *own);

    *own = (struct generalized){query, release, cancel, extra_state};

    int error = MPI_Grequest_start(call_query, call_release, call_cancel, own, request);
    if (error)
        free(own);
    return error;
}

/* Where `count` is a default integer, the procedure sees the low half of it. */
typedef void conversion(void *user_data, const MPI_Fint *datatype, const MPI_Count *count,
                        void *file_data, const MPI_Offset *position, MPI_Aint *extra_state,
                        MPI_Fint *ierror);

/* It lasts as long as the job. */
struct datarep {
    conversion *read, *write;
    void (*extent)(const MPI_Fint *datatype, MPI_Aint *extent, MPI_Aint *extra_state,
                   MPI_Fint *ierror);
    MPI_Aint extra_state;
};

static void no_conversion(void)
{
    refuse("MPI_CONVERSION_FN_NULL was called, but it is only for MPI_Register_datarep");
}
FORTRAN_NAME(no_conversion, mpi_conversion_fn_null_);
FORTRAN_NAME(no_conversion, mpi_conversion_fn_null_c_);

static int convert(conversion *procedure, void *user_data, MPI_Datatype type, MPI_Count count,
                   void *file_data, MPI_Offset position, struct datarep *own)
{
    MPI_Fint datatype = integer_of(type);
    MPI_Fint error = MPI_SUCCESS;

    procedure(user_data, &datatype, &count, file_data, &position, &own->extra_state, &error);
    return error;
}

#define CONVERSION(name, procedure, count_type)                                                    \
    static int name(void *user_data, MPI_Datatype type, count_type count, void *file_data,         \
                    MPI_Offset position, void *state)                                              \
    {                                                                                              \
        struct datarep *own = state;                                                               \
        return convert(own->procedure, user_data, type, count, file_data, position, own);          \
    }

CONVERSION(call_read, read, int)
CONVERSION(call_write, write, int)
CONVERSION(call_large_read, read, MPI_Count)
CONVERSION(call_large_write, write, MPI_Count)

static int call_extent(MPI_Datatype type, MPI_Aint *extent, void *state)
{
    struct datarep *own = state;
    MPI_Fint datatype = integer_of(type);
    MPI_Fint error = MPI_SUCCESS;

    own->extent(&datatype, extent, &own->extra_state, &error);
    return error;
}

static bool converts(const void *procedure)
{
    return procedure != mpi_conversion_fn_null_ && procedure != mpi_conversion_fn_null_c_;
}

static int register_datarep(const char *name, struct datarep given, bool is_large)
{
    struct datarep *own = allocate_or_refuse(sizeof *own);
    bool reads = converts(given.read);
    bool writes = converts(given.write);
    int error = MPI_SUCCESS;

    *own = given;
    if (is_large)
        error = MPI_Register_datarep_c(name, reads ? call_large_read : NULL,
                                       writes ? call_large_write : NULL, call_extent, own);
    else
        error = MPI_Register_datarep(name, reads ? call_read : NULL, writes ? call_write : NULL,
                                     call_extent, own);
    if (error)
        free(own);
    return error;
}

int fortran_register_datarep(const char *name, void *read, void *write, void *extent,
                             MPI_Aint extra_state)
{
    return register_datarep(name, (struct datarep){read, write, extent, extra_state}, false);
}

int fortran_register_datarep_c(const char *name, void *read, void *write, void *extent,
                               MPI_Aint extra_state)
{
    return register_datarep(name, (struct datarep){read, write, extent, extra_state}, true);
}
