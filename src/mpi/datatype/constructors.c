/* The calls that make and free derived datatypes. */
#include "base/memory.h"
#include "mpi/calls/datatype.h"
#include "mpi/datatype/assembly.h"
#include "mpi/datatype/labels.h"

#include <stdio.h>
#include <stdlib.h>

static int check_order(struct rank *self, MPI_Count order)
{
    if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
        return FAIL(self, MPI_ERR_ARG, "order is %d, not MPI_ORDER_C or MPI_ORDER_FORTRAN",
                    (int)order);
    return MPI_SUCCESS;
}

static int check_subarray(struct rank *self, const struct recipe *recipe)
{
    for (int i = 0; i < recipe->length; i++) {
        long long size = recipe_argument(recipe, SUBARRAY_SIZES)[i];
        long long subsize = recipe_argument(recipe, SUBARRAY_SUBSIZES)[i];
        long long start = recipe_argument(recipe, SUBARRAY_STARTS)[i];

        if (start > size - subsize)
            return FAIL(self, MPI_ERR_ARG,
                        "array_of_starts[%d] (%lld) plus array_of_subsizes[%d] (%lld) exceeds "
                        "array_of_sizes[%d] (%lld)",
                        i, start, i, subsize, i, size);
    }
    return check_order(self, *recipe_argument(recipe, SUBARRAY_ORDER));
}

static int check_distribution(struct rank *self, const struct recipe *recipe, int i)
{
    long long size = recipe_argument(recipe, DARRAY_GSIZES)[i];
    int distribution = (int)recipe_argument(recipe, DARRAY_DISTRIBS)[i];
    int processes = (int)recipe_argument(recipe, DARRAY_PSIZES)[i];
    long long length = darray_block_length(recipe, i);

    if (distribution != MPI_DISTRIBUTE_NONE && distribution != MPI_DISTRIBUTE_BLOCK &&
        distribution != MPI_DISTRIBUTE_CYCLIC)
        return FAIL(self, MPI_ERR_ARG, "array_of_distribs[%d] is %d, which is no distribution", i,
                    distribution);
    if (length < 1)
        return FAIL(self, MPI_ERR_ARG, "array_of_dargs[%d] is %lld, but must be at least 1", i,
                    length);
    if (distribution == MPI_DISTRIBUTE_BLOCK && length <= (size - 1) / processes)
        return FAIL(self, MPI_ERR_ARG,
                    "array_of_dargs[%d] is %lld, too small for %d blocks to cover %lld indices", i,
                    length, processes, size);
    return MPI_SUCCESS;
}

static int check_darray(struct rank *self, const struct recipe *recipe)
{
    int size = (int)recipe->numbers[DARRAY_SIZE];
    double processes = 1;
    int error = check_rank(self, MPI_ERR_RANK, "rank", (int)recipe->numbers[DARRAY_RANK], size);

    for (int i = 0; !error && i < recipe->length; i++) {
        processes *= (double)recipe_argument(recipe, DARRAY_PSIZES)[i];
        error = check_distribution(self, recipe, i);
    }
    if (!error && processes != size)
        return FAIL(self, MPI_ERR_ARG, "size is %d, but array_of_psizes makes a grid of %.0f", size,
                    processes);
    return error ? error : check_order(self, *recipe_argument(recipe, DARRAY_ORDER));
}

static int check_arguments(struct rank *self, const struct recipe *recipe)
{
    int error = check_recipe(self, recipe);

    if (!error && recipe->combiner == MPI_COMBINER_SUBARRAY)
        return check_subarray(self, recipe);
    if (!error && recipe->combiner == MPI_COMBINER_DARRAY)
        return check_darray(self, recipe);
    return error;
}

/* Takes the recipe over. */
static int create(struct rank *self, struct recipe *recipe, MPI_Datatype *newtype)
{
    struct datatype *type = allocate_zeroed(1, sizeof *type);
    int error = check_arguments(self, recipe);

    if (!error && !assemble(recipe, recipe->types, type))
        error = FAIL(self, MPI_ERR_ARG, "the new datatype's size or bounds do not fit in 64 bits");
    if (error) {
        free(recipe);
        datatype_destroy(type);
        return error;
    }
    for (MPI_Count i = 0; i < recipe->type_count; i++)
        datatype_hold(recipe->types[i]);
    type->recipe = recipe;
    *newtype = datatype_publish(type);
    return MPI_SUCCESS;
}

static struct recipe *made_of(struct datatype *oldtype, struct recipe *recipe)
{
    recipe->types[0] = oldtype;
    return recipe;
}

int mpi_type_contiguous(struct rank *self, MPI_Count count, struct datatype *oldtype,
                        MPI_Datatype *newtype, bool is_large)
{
    struct recipe *recipe = recipe_create(MPI_COMBINER_CONTIGUOUS, is_large, 0, &COUNTS_OF(&count));

    return create(self, made_of(oldtype, recipe), newtype);
}

int mpi_type_vector(struct rank *self, MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                    struct datatype *oldtype, MPI_Datatype *newtype, bool is_large, int combiner)
{
    struct counts numbers[] = {COUNTS_OF(&count), COUNTS_OF(&blocklength), COUNTS_OF(&stride)};

    return create(self, made_of(oldtype, recipe_create(combiner, is_large, 0, numbers)), newtype);
}

int mpi_type_indexed(struct rank *self, MPI_Count count, struct counts array_of_blocklengths,
                     struct counts array_of_displacements, struct datatype *oldtype,
                     MPI_Datatype *newtype, bool is_large, int combiner)
{
    struct counts numbers[] = {COUNTS_OF(&count), array_of_blocklengths, array_of_displacements};
    struct recipe *recipe = recipe_create(combiner, is_large, count, numbers);

    return create(self, made_of(oldtype, recipe), newtype);
}

int mpi_type_indexed_block(struct rank *self, MPI_Count count, MPI_Count blocklength,
                           struct counts array_of_displacements, struct datatype *oldtype,
                           MPI_Datatype *newtype, bool is_large, int combiner)
{
    return mpi_type_indexed(self, count, COUNTS_OF(&blocklength), array_of_displacements, oldtype,
                            newtype, is_large, combiner);
}

static COLD int fail_member(struct rank *self, MPI_Count index, MPI_Datatype handle)
{
    char name[48];

    snprintf(name, sizeof name, "array_of_types[%lld]", (long long)index);
    return FAIL_HANDLE(self, MPI_ERR_TYPE, name, handle, "datatype");
}

int mpi_type_create_struct(struct rank *self, MPI_Count count, struct counts array_of_blocklengths,
                           struct counts array_of_displacements,
                           const MPI_Datatype array_of_types[], MPI_Datatype *newtype,
                           bool is_large)
{
    struct counts numbers[] = {COUNTS_OF(&count), array_of_blocklengths, array_of_displacements};
    struct recipe *recipe = recipe_create(MPI_COMBINER_STRUCT, is_large, count, numbers);

    for (MPI_Count i = 0; i < count; i++) {
        recipe->types[i] = datatype_of(array_of_types[i]);
        if (!recipe->types[i]) {
            free(recipe);
            return fail_member(self, i, array_of_types[i]);
        }
    }
    return create(self, recipe, newtype);
}

int mpi_type_create_subarray(struct rank *self, int ndims, struct counts array_of_sizes,
                             struct counts array_of_subsizes, struct counts array_of_starts,
                             int order, struct datatype *oldtype, MPI_Datatype *newtype,
                             bool is_large)
{
    struct counts numbers[] = {COUNTS_OF(&ndims), array_of_sizes, array_of_subsizes,
                               array_of_starts, COUNTS_OF(&order)};
    struct recipe *recipe = recipe_create(MPI_COMBINER_SUBARRAY, is_large, ndims, numbers);

    return create(self, made_of(oldtype, recipe), newtype);
}

int mpi_type_create_darray(struct rank *self, int size, int rank, int ndims,
                           struct counts array_of_gsizes, const int array_of_distribs[],
                           const int array_of_dargs[], const int array_of_psizes[], int order,
                           struct datatype *oldtype, MPI_Datatype *newtype, bool is_large)
{
    struct counts numbers[] = {COUNTS_OF(&size),
                               COUNTS_OF(&rank),
                               COUNTS_OF(&ndims),
                               array_of_gsizes,
                               COUNTS_OF(array_of_distribs),
                               COUNTS_OF(array_of_dargs),
                               COUNTS_OF(array_of_psizes),
                               COUNTS_OF(&order)};
    struct recipe *recipe = recipe_create(MPI_COMBINER_DARRAY, is_large, ndims, numbers);

    return create(self, made_of(oldtype, recipe), newtype);
}

int mpi_type_create_resized(struct rank *self, struct datatype *oldtype, MPI_Count lb,
                            MPI_Count extent, MPI_Datatype *newtype, bool is_large)
{
    struct counts numbers[] = {COUNTS_OF(&lb), COUNTS_OF(&extent)};
    struct recipe *recipe = recipe_create(MPI_COMBINER_RESIZED, is_large, 0, numbers);

    return create(self, made_of(oldtype, recipe), newtype);
}

int mpi_type_dup(struct rank *self, struct datatype *oldtype, MPI_Datatype *newtype)
{
    struct recipe *recipe = recipe_create(MPI_COMBINER_DUP, false, 0, NULL);
    int error = create(self, made_of(oldtype, recipe), newtype);

    if (error)
        return error;
    struct datatype *copy = datatype_of(*newtype);

    copy->is_committed = oldtype->is_committed;
    error = labels_copy_attributes(self, oldtype, copy);
    if (error) {
        datatype_withdraw(copy);
        *newtype = MPI_DATATYPE_NULL;
    }
    return error;
}

int mpi_type_commit(struct rank *self, struct datatype *datatype)
{
    (void)self;
    datatype->is_committed = true;
    return MPI_SUCCESS;
}

int mpi_type_free(struct rank *self, struct datatype *datatype)
{
    if (datatype->is_predefined)
        return FAIL(self, MPI_ERR_TYPE, "datatype is predefined (%s), and cannot be freed",
                    datatype_describe(datatype));
    int error = datatype->handle_copies == 1 ? labels_clear_attributes(self, datatype) : 0;

    if (!error)
        datatype_withdraw(datatype);
    return error;
}
