/* The datatypes that match Fortran's kinds, as gfortran has them. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/datatype.h"
#include "mpi/core/observers.h"
#include "mpi/datatype/recipe.h"

#include <float.h>

static const struct {
    int digits, range;
    MPI_Datatype real, complex;
} real_kinds[] = {
    {FLT_DIG, -FLT_MIN_10_EXP, MPI_REAL4, MPI_COMPLEX8},
    {DBL_DIG, -DBL_MIN_10_EXP, MPI_REAL8, MPI_COMPLEX16},
    {LDBL_DIG, -LDBL_MIN_10_EXP, MPI_LONG_DOUBLE, MPI_C_LONG_DOUBLE_COMPLEX},
    {33, 4931, MPI_REAL16, MPI_COMPLEX32},
};

static const struct {
    int range;
    MPI_Datatype handle;
} integer_kinds[] = {
    {2, MPI_INTEGER1},  {4, MPI_INTEGER2},   {9, MPI_INTEGER4},
    {18, MPI_INTEGER8}, {38, MPI_INTEGER16},
};

/* These types are predefined: the same arguments give the same handle, which is never freed. */
static MPI_Datatype unnamed_type(int combiner, int first, int second, MPI_Datatype like)
{
    static struct map made;
    const int key[] = {combiner, first, second};
    void **slot = map_slot(&made, key, sizeof key);

    if (!*slot) {
        struct counts numbers[] = {COUNTS_OF(&first), COUNTS_OF(&second)};
        struct datatype *type = duplicate(datatype_named(like), 1, sizeof *type);

        type->recipe = recipe_create(combiner, false, 0, numbers);
        type->handle = handle_create(HANDLE_DATATYPE, type);
        handle_share(type->handle);
        OBSERVE(handle_settled(type->handle)); /* the standard forbids freeing it */
        *slot = type->handle;
    }
    return *slot;
}

int mpi_type_create_f90_real(struct rank *self, int p, int r, MPI_Datatype *newtype, int combiner)
{
    if (p == MPI_UNDEFINED && r == MPI_UNDEFINED)
        return FAIL(self, MPI_ERR_ARG, "p and r are both MPI_UNDEFINED");
    for (size_t i = 0; i < LENGTH_OF(real_kinds); i++) {
        if (p > real_kinds[i].digits || r > real_kinds[i].range)
            continue;
        bool is_real = combiner == MPI_COMBINER_F90_REAL;

        *newtype =
            unnamed_type(combiner, p, r, is_real ? real_kinds[i].real : real_kinds[i].complex);
        return MPI_SUCCESS;
    }
    return FAIL(self, MPI_ERR_ARG, "p is %d and r is %d, which no kind of real has", p, r);
}

int mpi_type_create_f90_integer(struct rank *self, int r, MPI_Datatype *newtype)
{
    for (size_t i = 0; i < LENGTH_OF(integer_kinds); i++) {
        if (r <= integer_kinds[i].range) {
            *newtype = unnamed_type(MPI_COMBINER_F90_INTEGER, r, 0, integer_kinds[i].handle);
            return MPI_SUCCESS;
        }
    }
    return FAIL(self, MPI_ERR_ARG, "r is %d, which no kind of integer has", r);
}

int mpi_type_match_size(struct rank *self, int typeclass, int size, MPI_Datatype *datatype)
{
    static const MPI_Datatype classes[][6] = {
        {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8, MPI_INTEGER16},
        {MPI_REAL2, MPI_REAL4, MPI_REAL8, MPI_REAL16},
        {MPI_COMPLEX4, MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32},
    };

    if (typeclass < MPI_TYPECLASS_INTEGER || typeclass > MPI_TYPECLASS_COMPLEX)
        return FAIL(self, MPI_ERR_ARG, "typeclass is %d, which is no MPI_TYPECLASS_ value",
                    typeclass);
    for (const MPI_Datatype *each = classes[typeclass - MPI_TYPECLASS_INTEGER]; *each; each++) {
        if (datatype_named(*each)->size == size) {
            *datatype = *each;
            return MPI_SUCCESS;
        }
    }
    return FAIL(self, MPI_ERR_ARG, "size is %d, which no type of that class has", size);
}
