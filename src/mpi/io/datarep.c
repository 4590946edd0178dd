#include "mpi/io/datarep.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/file.h"
#include "mpi/datatype/external32.h"
#include "mpi/datatype/layout.h"
#include "mpi/datatype/reassembly.h"
#include "mpi/datatype/signature.h"
#include "mpi/work/prices.h"
#include "mpi/work/work.h"
#include "settings/settings.h"

#include <limits.h>
#include <stdlib.h>

static const struct datarep standard_datareps[] = {
    {.name = "native", .kind = DATAREP_NATIVE},
    {.name = "internal", .kind = DATAREP_NATIVE},
    {.name = "external32", .kind = DATAREP_EXTERNAL32},
};

/* Counts the elements that fit in some bytes of a file. */
struct tally {
    struct rank *self;
    const struct datarep *datarep;
    MPI_Count room;
    MPI_Count elements, native_bytes, file_bytes;
    int error;
};

const struct datarep *datarep_named(const struct rank *self, const char *name)
{
    const struct map *registered = rank_part_if_used(self, PART_DATAREPS);

    for (size_t i = 0; i < LENGTH_OF(standard_datareps); i++)
        if (strcmp(name, standard_datareps[i].name) == 0)
            return &standard_datareps[i];
    return registered ? map_get_text(registered, name) : NULL;
}

int mpi_register_datarep(struct rank *self, const char *datarep, void (*read_conversion_fn)(void),
                         void (*write_conversion_fn)(void),
                         MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state,
                         bool is_large)
{
    if (!*datarep || strlen(datarep) >= MPI_MAX_DATAREP_STRING)
        return FAIL(self, MPI_ERR_ARG, "datarep has %zu characters, not 1 to %d", strlen(datarep),
                    MPI_MAX_DATAREP_STRING - 1);
    if (!dtype_file_extent_fn)
        return FAIL(self, MPI_ERR_ARG, "dtype_file_extent_fn is a null pointer");
    if (datarep_named(self, datarep))
        return FAIL(self, MPI_ERR_DUP_DATAREP, "datarep \"%s\" exists already", datarep);

    const struct datarep made = {.name = duplicate_text(datarep),
                                 .kind = DATAREP_USER,
                                 .is_large = is_large,
                                 .read = read_conversion_fn,
                                 .write = write_conversion_fn,
                                 .extent = dtype_file_extent_fn,
                                 .extra_state = extra_state};

    *map_slot_text(rank_part(self, PART_DATAREPS, sizeof(struct map)), datarep) =
        duplicate(&made, 1, sizeof made);
    return MPI_SUCCESS;
}

static bool tally_series(void *context, const struct datatype *basic, MPI_Count count)
{
    struct tally *tally = context;
    const struct datarep *datarep = tally->datarep;
    MPI_Aint each = basic->external_size;

    if (datarep->kind == DATAREP_USER &&
        (datarep->extent(basic->handle, &each, datarep->extra_state) != MPI_SUCCESS || each <= 0)) {
        tally->error =
            FAIL(tally->self, MPI_ERR_CONVERSION, "the extent function of \"%s\" failed on %s",
                 datarep->name, datatype_describe(basic));
        return false;
    }
    MPI_Count fitting = (tally->room - tally->file_bytes) / each;
    MPI_Count taken = count < fitting ? count : fitting;

    tally->elements += taken;
    tally->native_bytes += taken * basic->size;
    tally->file_bytes += taken * each;
    return taken == count;
}

static struct tally tally_up(struct rank *self, const struct datarep *datarep,
                             const struct datatype *type, MPI_Count count, MPI_Count room)
{
    struct tally tally = {.self = self, .datarep = datarep, .room = room};

    signature_walk(type, count, tally_series, &tally);
    return tally;
}

static int shape_of_predefined(struct rank *self, const struct datarep *datarep,
                               const struct datatype *type, struct datatype *shape)
{
    struct tally tally = tally_up(self, datarep, type, 1, INT64_MAX);

    if (tally.error)
        return tally.error;
    *shape = *type;
    shape->size = shape->extent = shape->true_extent = tally.file_bytes;
    shape->alignment = 1;
    shape->layout = shape->size > 0 ? layout_of_run(shape->size) : NULL;
    return MPI_SUCCESS;
}

struct shaping {
    struct rank *self;
    const struct datarep *datarep;
    int error;
};

static bool shape_basic(void *context, const struct datatype *basic, struct datatype *shape)
{
    struct shaping *shaping = context;

    shaping->error = shape_of_predefined(shaping->self, shaping->datarep, basic, shape);
    return !shaping->error;
}

int datarep_shape(struct rank *self, const struct datarep *datarep, const struct datatype *type,
                  struct datatype *shape)
{
    if (datarep->kind == DATAREP_NATIVE) {
        *shape = *type;
        if (shape->layout)
            shape->layout->references++;
        return MPI_SUCCESS;
    }

    /* Section 14.5.1: as if its constructors had been called on a machine with those sizes. */
    struct shaping shaping = {self, datarep, MPI_SUCCESS};
    if (reassemble(type, shape_basic, &shaping, shape) || shaping.error)
        return shaping.error;
    return FAIL(self, MPI_ERR_TYPE, "the datatype is too large in \"%s\"", datarep->name);
}

int datarep_size(struct rank *self, const struct datarep *datarep, const struct buffer *data,
                 MPI_Count *bytes)
{
    if (datarep->kind != DATAREP_USER) {
        bool is_native = datarep->kind == DATAREP_NATIVE;

        *bytes = data->count * (is_native ? data->type->size : data->type->external_size);
        return MPI_SUCCESS;
    }
    struct tally tally = tally_up(self, datarep, data->type, data->count, INT64_MAX);

    *bytes = tally.file_bytes;
    return tally.error;
}

static int call_conversion(struct rank *self, const struct datarep *datarep, void (*function)(void),
                           const struct buffer *data, char *encoded, MPI_Count elements)
{
    MPI_Datatype type = data->type->handle;
    int result = MPI_SUCCESS;

    if (!datarep->is_large && elements > INT_MAX)
        return FAIL(self, MPI_ERR_CONVERSION, "%lld elements need MPI_Register_datarep_c",
                    (long long)elements);

    double price = price_of_conversion(self, data);
    struct callback_watch watch = work_begin_callback(self);
    if (datarep->is_large)
        result = ((MPI_Datarep_conversion_function_c *)function)(data->address, type, elements,
                                                                 encoded, 0, datarep->extra_state);
    else
        result = ((MPI_Datarep_conversion_function *)function)(data->address, type, (int)elements,
                                                               encoded, 0, datarep->extra_state);
    work_charge(self, (struct work){.seconds = work_end_callback(self, watch, price)});
    if (result != MPI_SUCCESS)
        return FAIL(self, MPI_ERR_CONVERSION, "a conversion function of \"%s\" returned %d",
                    datarep->name, result);
    return MPI_SUCCESS;
}

static int convert_for_user(struct rank *self, const struct datarep *datarep, bool is_write,
                            const struct buffer *data, char *encoded, MPI_Count *bytes)
{
    void (*function)(void) = is_write ? datarep->write : datarep->read;
    struct tally tally = tally_up(self, datarep, data->type, data->count, *bytes);
    struct buffer plain = buffer_of_bytes(encoded, tally.file_bytes);

    *bytes = tally.native_bytes;
    if (tally.error || tally.elements == 0)
        return tally.error;
    if (function)
        return call_conversion(self, datarep, function, data, encoded, tally.elements);
    if (tally.native_bytes != tally.file_bytes)
        return FAIL(self, MPI_ERR_CONVERSION,
                    "\"%s\" has no conversion function, but its extents are not the native ones",
                    datarep->name);
    work_charge(self,
                work_copy(self, is_write ? &plain : data, is_write ? data : &plain, plain.count));
    return MPI_SUCCESS;
}

/* `bytes` of the data, as they are in memory, have been converted. */
static void charge_external32(struct rank *self, const struct buffer *data, MPI_Count bytes)
{
    if (!settings.charges_inner_work || bytes == 0)
        return;

    double share = (double)bytes / (double)buffer_bytes(data);
    work_charge(self, (struct work){.seconds = share * price_of_conversion(self, data)});
}

int datarep_encode(struct rank *self, const struct datarep *datarep, const struct buffer *data,
                   char *encoded, MPI_Count bytes)
{
    if (datarep->kind == DATAREP_USER)
        return convert_for_user(self, datarep, true, data, encoded, &bytes);
    external32_encode(data, encoded);
    charge_external32(self, data, buffer_bytes(data));
    return MPI_SUCCESS;
}

int datarep_decode(struct rank *self, const struct datarep *datarep, const struct buffer *data,
                   char *encoded, MPI_Count *bytes)
{
    if (datarep->kind == DATAREP_USER)
        return convert_for_user(self, datarep, false, data, encoded, bytes);
    *bytes = external32_decode(encoded, *bytes, data);
    charge_external32(self, data, *bytes);
    return MPI_SUCCESS;
}
