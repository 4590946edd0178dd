#include "mpi/datatype/external32.h"

#include "base/memory.h"
#include "mpi/datatype/named.h"
#include "mpi/datatype/signature.h"

#include <stdlib.h>

/* Two streams of packed elements. */
struct conversion {
    unsigned char *native, *external;
    MPI_Count external_left;
    bool is_encoding;
};

/* One number: an element, or half of a complex one. */
struct format {
    int native_size, external_size;
    bool is_signed, is_long_double;
};

/* Where the byte of that significance is, in a native number. */
static int native_place(int significance, int size)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? significance : size - 1 - significance;
}

static void encode_number(struct format format, const unsigned char *native,
                          unsigned char *external)
{
    quad widened = 0;

    if (format.is_long_double) {
        long double value = 0;

        memcpy(&value, native, sizeof value);
        widened = value;
        native = (unsigned char *)&widened;
    }
    for (int i = 0; i < format.external_size; i++)
        external[format.external_size - 1 - i] = native[native_place(i, format.native_size)];
}

static void decode_number(struct format format, unsigned char *native,
                          const unsigned char *external)
{
    unsigned char extension = format.is_signed && external[0] >= 0x80 ? 0xff : 0;

    for (int i = 0; i < format.native_size; i++)
        native[native_place(i, format.native_size)] =
            i < format.external_size ? external[format.external_size - 1 - i] : extension;
    if (format.is_long_double) {
        quad value = 0;

        memcpy(&value, native, sizeof value);
        long double narrowed = (long double)value;

        memcpy(native, &narrowed, sizeof narrowed);
    }
}

static bool convert_series(void *context, const struct datatype *basic, MPI_Count count)
{
    struct conversion *conversion = context;
    enum family family = named_type_of(basic)->family;
    int parts = family == FAMILY_COMPLEX || family == FAMILY_LONG_COMPLEX ? 2 : 1;
    struct format format = {(int)basic->size / parts, (int)basic->external_size / parts,
                            family == FAMILY_SIGNED,
                            family == FAMILY_LONG_REAL || family == FAMILY_LONG_COMPLEX};
    MPI_Count available = conversion->external_left / basic->external_size;
    MPI_Count taken = count < available ? count : available;

    for (MPI_Count i = 0; i < taken * parts; i++) {
        if (conversion->is_encoding)
            encode_number(format, conversion->native, conversion->external);
        else
            decode_number(format, conversion->native, conversion->external);
        conversion->native += format.native_size;
        conversion->external += format.external_size;
    }
    conversion->external_left -= taken * basic->external_size;
    return taken == count;
}

void external32_encode(const struct buffer *from, void *to)
{
    MPI_Count bytes = buffer_bytes(from);
    unsigned char *packed = allocate_zeroed(bytes, 1);
    struct buffer native = buffer_of_bytes(packed, bytes);
    struct conversion conversion = {packed, to, from->count * from->type->external_size, true};

    buffer_copy(NULL, &native, NULL, from, bytes);
    signature_walk(from->type, from->count, convert_series, &conversion);
    free(packed);
}

MPI_Count external32_decode(const void *from, MPI_Count bytes, const struct buffer *to)
{
    unsigned char *packed = allocate(buffer_bytes(to), 1);
    struct conversion conversion = {packed, (unsigned char *)from, bytes, false};

    signature_walk(to->type, to->count, convert_series, &conversion);
    struct buffer native = buffer_of_bytes(packed, conversion.native - packed);

    buffer_copy(NULL, to, NULL, &native, native.count);
    free(packed);
    return native.count;
}
