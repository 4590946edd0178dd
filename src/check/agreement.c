#include "check/agreement.h"

#include "base/memory.h"
#include "mpi/datatype/named.h"
#include "mpi/datatype/signature.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* What lies beyond this many series of one copy of a type is not compared. */
    MOST_SERIES = 4096
};

/* The signature of one copy of a type, as series of like elements. */
struct signature {
    size_t count, visits;
    bool is_cut;
    struct series {
        const struct datatype *basic;
        MPI_Count bytes;
    } series[];
};

struct reader {
    const struct signature *signature;
    size_t index;
    MPI_Count left; /* bytes of the current series */
};

static bool add_series(void *context, const struct datatype *basic, MPI_Count count)
{
    struct signature *signature = context;

    if (signature->count == 0 || signature->series[signature->count - 1].basic != basic)
        signature->series[signature->count++] = (struct series){basic, 0};
    signature->series[signature->count - 1].bytes += count * basic->size;
    return ++signature->visits < MOST_SERIES;
}

static const struct signature *signature_of(struct datatype *type)
{
    if (type->base)
        type = type->base;
    if (!type->signature) {
        struct signature *made = allocate(1, sizeof *made + MOST_SERIES * sizeof *made->series);

        *made = (struct signature){0};
        made->is_cut = !signature_walk(type, 1, add_series, made);
        type->signature = duplicate(made, 1, sizeof *made + made->count * sizeof *made->series);
        free(made);
    }
    return type->signature;
}

static struct reader start_reading(struct datatype *type, MPI_Count bytes)
{
    const struct signature *signature = signature_of(type);
    bool is_uniform = signature->count == 1 && !signature->is_cut;

    return (struct reader){signature, 0, is_uniform ? bytes : signature->series[0].bytes};
}

/* False where the rest is unknown. */
static bool skip(struct reader *reader, MPI_Count bytes)
{
    if ((reader->left -= bytes) > 0)
        return true;
    reader->index = (reader->index + 1) % reader->signature->count;
    reader->left = reader->signature->series[reader->index].bytes;
    return reader->index > 0 || !reader->signature->is_cut;
}

static bool is_raw(enum family family)
{
    return family == FAMILY_BYTE || family == FAMILY_OPAQUE;
}

static bool are_alike(const struct datatype *first, const struct datatype *second)
{
    enum family one = named_type_of(first)->family;
    enum family other = named_type_of(second)->family;
    bool are_characters = first->size == 1 && second->size == 1 &&
                          (first->handle == MPI_CHARACTER || second->handle == MPI_CHARACTER);

    return is_raw(one) || is_raw(other) || are_characters ||
           (one == other && first->size == second->size);
}

struct clash signatures_compare(struct datatype *first, struct datatype *second, MPI_Count bytes)
{
    struct clash clash = {0};

    if (bytes == 0 || first->size == 0 || second->size == 0 ||
        (first->base && first->base == second->base))
        return clash;

    /* Two periodic sequences that agree for the sum of their periods agree for ever. */
    MPI_Count left = MIN(bytes, (first->base ? first->base : first)->size +
                                    (second->base ? second->base : second)->size);
    struct reader one = start_reading(first, left);
    struct reader other = start_reading(second, left);
    for (size_t steps = 0; left > 0 && steps < 4 * (size_t)MOST_SERIES; steps++) {
        const struct datatype *sent = one.signature->series[one.index].basic;
        const struct datatype *expected = other.signature->series[other.index].basic;
        MPI_Count step = MIN(left, MIN(one.left, other.left));

        if (!are_alike(sent, expected))
            return (struct clash){clash.element, sent, expected};
        clash.element += step / sent->size;
        left -= step;
        if (!skip(&one, step) || !skip(&other, step))
            break;
    }
    return clash;
}
