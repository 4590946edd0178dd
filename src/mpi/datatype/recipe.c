#include "mpi/datatype/recipe.h"

#include "base/memory.h"
#include "mpi/calls/datatype.h"

/* The arrays of MPI_Type_get_contents. */
enum shelf {
    INTEGERS,
    ADDRESSES,
    LARGE_COUNTS,
    DATATYPES,
    SHELVES
};

enum role {
    PLAIN,
    COUNTED,  /* an int that a large-count call widens */
    IN_BYTES, /* an MPI_Aint that a large-count call widens */
};

enum bound {
    ANY,
    NATURAL,
    POSITIVE
};

struct parameter {
    const char *name;
    enum role role;
    enum bound bound;
    bool is_array;
};

enum {
    MOST_PARAMETERS = 8
};

// clang-format off
#define ONE(name, role, bound) {name, role, bound, false}
#define MANY(name, role, bound) {"array_of_" name, role, bound, true}
// clang-format on
#define COUNT ONE("count", COUNTED, NATURAL)
#define BLOCKLENGTH ONE("blocklength", COUNTED, NATURAL)
#define BLOCKLENGTHS MANY("blocklengths", COUNTED, NATURAL)
#define OF(name) [MPI_COMBINER_##name - MPI_COMBINER_NAMED]

/* Each list ends with a parameter that has no name. */
static const struct parameter constructors[][MOST_PARAMETERS + 1] = {
    OF(CONTIGUOUS) = {COUNT},
    OF(VECTOR) = {COUNT, BLOCKLENGTH, ONE("stride", COUNTED, ANY)},
    OF(HVECTOR) = {COUNT, BLOCKLENGTH, ONE("stride", IN_BYTES, ANY)},
    OF(INDEXED) = {COUNT, BLOCKLENGTHS, MANY("displacements", COUNTED, ANY)},
    OF(HINDEXED) = {COUNT, BLOCKLENGTHS, MANY("displacements", IN_BYTES, ANY)},
    OF(INDEXED_BLOCK) = {COUNT, BLOCKLENGTH, MANY("displacements", COUNTED, ANY)},
    OF(HINDEXED_BLOCK) = {COUNT, BLOCKLENGTH, MANY("displacements", IN_BYTES, ANY)},
    OF(STRUCT) = {COUNT, BLOCKLENGTHS, MANY("displacements", IN_BYTES, ANY)},
    OF(SUBARRAY) = {ONE("ndims", PLAIN, POSITIVE), MANY("sizes", COUNTED, POSITIVE),
                    MANY("subsizes", COUNTED, NATURAL), MANY("starts", COUNTED, NATURAL),
                    ONE("order", PLAIN, ANY)},
    OF(DARRAY) = {ONE("size", PLAIN, POSITIVE), ONE("rank", PLAIN, ANY),
                  ONE("ndims", PLAIN, POSITIVE), MANY("gsizes", COUNTED, POSITIVE),
                  MANY("distribs", PLAIN, ANY), MANY("dargs", PLAIN, ANY),
                  MANY("psizes", PLAIN, POSITIVE), ONE("order", PLAIN, ANY)},
    OF(F90_REAL) = {ONE("p", PLAIN, ANY), ONE("r", PLAIN, ANY)},
    OF(F90_COMPLEX) = {ONE("p", PLAIN, ANY), ONE("r", PLAIN, ANY)},
    OF(F90_INTEGER) = {ONE("r", PLAIN, ANY)},
    OF(RESIZED) = {ONE("lb", IN_BYTES, ANY), ONE("extent", IN_BYTES, ANY)},
};

static const struct parameter *parameters_of(const struct recipe *recipe)
{
    return constructors[recipe->combiner - MPI_COMBINER_NAMED];
}

static MPI_Count length_of(const struct recipe *recipe, const struct parameter *parameter)
{
    return parameter->is_array ? recipe->length : 1;
}

static MPI_Count types_taken(int combiner, MPI_Count length)
{
    if (combiner == MPI_COMBINER_STRUCT)
        return length;
    return combiner >= MPI_COMBINER_F90_REAL && combiner <= MPI_COMBINER_F90_INTEGER ? 0 : 1;
}

struct recipe *recipe_create(int combiner, bool is_large, MPI_Count length,
                             const struct counts *arguments)
{
    struct recipe head = {
        .combiner = combiner, .is_large = is_large, .length = length > 0 ? length : 0};
    size_t words = sizeof head / sizeof(MPI_Count);

    head.type_count = types_taken(combiner, head.length);
    for (const struct parameter *each = parameters_of(&head); each->name; each++)
        words += length_of(&head, each);
    struct recipe *recipe = allocate(words + head.type_count, sizeof(MPI_Count));
    MPI_Count *next = recipe->numbers;

    *recipe = head;
    for (const struct parameter *each = parameters_of(recipe); each->name; each++, arguments++)
        for (MPI_Count i = 0; i < length_of(recipe, each); i++)
            *next++ = counts_at(*arguments, i);
    recipe->types = (struct datatype **)next;
    return recipe;
}

const MPI_Count *recipe_argument(const struct recipe *recipe, int index)
{
    const MPI_Count *numbers = recipe->numbers;

    for (int i = 0; i < index; i++)
        numbers += length_of(recipe, &parameters_of(recipe)[i]);
    return numbers;
}

int check_recipe(struct rank *self, const struct recipe *recipe)
{
    const MPI_Count *number = recipe->numbers;

    for (const struct parameter *each = parameters_of(recipe); each->name; each++) {
        int least = each->bound == POSITIVE;

        for (MPI_Count i = 0; i < length_of(recipe, each); i++, number++) {
            if (each->bound == ANY || *number >= least)
                continue;
            if (each->is_array)
                return FAIL(self, MPI_ERR_ARG, "%s[%lld] is %lld, but must be at least %d",
                            each->name, (long long)i, (long long)*number, least);
            return FAIL(self, MPI_ERR_ARG, "%s is %lld, but must be at least %d", each->name,
                        (long long)*number, least);
        }
    }
    return MPI_SUCCESS;
}

static enum shelf shelf_of(const struct recipe *recipe, const struct parameter *parameter)
{
    if (parameter->role != PLAIN && recipe->is_large)
        return LARGE_COUNTS;
    return parameter->role == IN_BYTES ? ADDRESSES : INTEGERS;
}

static void count_contents(const struct recipe *recipe, MPI_Count counts[SHELVES])
{
    for (const struct parameter *each = parameters_of(recipe); each->name; each++)
        counts[shelf_of(recipe, each)] += length_of(recipe, each);
    counts[DATATYPES] = recipe->type_count;
}

static int check_not_large(struct rank *self, const struct datatype *type)
{
    if (type->recipe && type->recipe->is_large)
        return FAIL(self, MPI_ERR_TYPE, "datatype was made by a large-count call: use %s_c",
                    self->caller->call->name);
    return MPI_SUCCESS;
}

int mpi_type_get_envelope_c(struct rank *self, struct datatype *datatype, MPI_Count *num_integers,
                            MPI_Count *num_addresses, MPI_Count *num_large_counts,
                            MPI_Count *num_datatypes, int *combiner)
{
    MPI_Count counts[SHELVES] = {0};

    (void)self;
    if (datatype->recipe)
        count_contents(datatype->recipe, counts);
    *num_integers = counts[INTEGERS];
    *num_addresses = counts[ADDRESSES];
    *num_large_counts = counts[LARGE_COUNTS];
    *num_datatypes = counts[DATATYPES];
    *combiner = datatype->recipe ? datatype->recipe->combiner : MPI_COMBINER_NAMED;
    return MPI_SUCCESS;
}

int mpi_type_get_envelope(struct rank *self, struct datatype *datatype, MPI_Count *num_integers,
                          MPI_Count *num_addresses, MPI_Count *num_datatypes, int *combiner)
{
    MPI_Count none = 0;
    int error = check_not_large(self, datatype);

    if (error)
        return error;
    return mpi_type_get_envelope_c(self, datatype, num_integers, num_addresses, &none,
                                   num_datatypes, combiner);
}

static int check_room(struct rank *self, const struct recipe *recipe, const MPI_Count room[SHELVES])
{
    static const char *const names[] = {"integers", "addresses", "large_counts", "datatypes"};
    MPI_Count needed[SHELVES] = {0};

    count_contents(recipe, needed);
    for (int shelf = 0; shelf < SHELVES; shelf++)
        if (room[shelf] < needed[shelf])
            return FAIL(self, MPI_ERR_ARG, "max_%s is %lld, but the datatype has %lld",
                        names[shelf], (long long)room[shelf], (long long)needed[shelf]);
    return MPI_SUCCESS;
}

int mpi_type_get_contents_c(struct rank *self, struct datatype *datatype, MPI_Count max_integers,
                            MPI_Count max_addresses, MPI_Count max_large_counts,
                            MPI_Count max_datatypes, int array_of_integers[],
                            MPI_Aint array_of_addresses[], MPI_Count array_of_large_counts[],
                            MPI_Datatype array_of_datatypes[])
{
    const struct recipe *recipe = datatype->recipe;
    const MPI_Count room[] = {max_integers, max_addresses, max_large_counts, max_datatypes};

    if (!recipe)
        return FAIL(self, MPI_ERR_TYPE, "datatype is %s, and a named type has no contents",
                    datatype_describe(datatype));
    int error = check_room(self, recipe, room);

    if (error)
        return error;
    const MPI_Count *number = recipe->numbers;

    for (const struct parameter *each = parameters_of(recipe); each->name; each++) {
        enum shelf shelf = shelf_of(recipe, each);

        for (MPI_Count i = 0; i < length_of(recipe, each); i++, number++) {
            if (shelf == INTEGERS)
                *array_of_integers++ = (int)*number;
            else if (shelf == ADDRESSES)
                *array_of_addresses++ = *number;
            else
                *array_of_large_counts++ = *number;
        }
    }
    for (MPI_Count i = 0; i < recipe->type_count; i++)
        array_of_datatypes[i] = datatype_publish(recipe->types[i]);
    return MPI_SUCCESS;
}

int mpi_type_get_contents(struct rank *self, struct datatype *datatype, int max_integers,
                          int max_addresses, int max_datatypes, int array_of_integers[],
                          MPI_Aint array_of_addresses[], MPI_Datatype array_of_datatypes[])
{
    MPI_Count none[1];
    int error = check_not_large(self, datatype);

    if (error)
        return error;
    return mpi_type_get_contents_c(self, datatype, max_integers, max_addresses, 0, max_datatypes,
                                   array_of_integers, array_of_addresses, none, array_of_datatypes);
}
