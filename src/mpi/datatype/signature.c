#include "mpi/datatype/signature.h"

#include "mpi/datatype/named.h"
#include "mpi/datatype/recipe.h"

static MPI_Count amount_in(const struct datatype *type, enum measure measure)
{
    return measure == IN_ELEMENTS ? type->elements : type->size;
}

/* How many copies of a type that its recipe lists make up a derived type's data. */
static MPI_Count copies_of_member(const struct datatype *type, MPI_Count index)
{
    const struct recipe *recipe = type->recipe;

    if (recipe->combiner == MPI_COMBINER_STRUCT)
        return recipe_argument(recipe, 1)[index];
    return type->size / recipe->types[0]->size;
}

MPI_Count signature_restate(const struct datatype *type, MPI_Count amount, enum measure from,
                            enum measure to)
{
    MPI_Count result = 0;

    if (type->size == 0)
        return amount == 0 ? 0 : MPI_UNDEFINED;
    for (;;) {
        result += amount / amount_in(type, from) * amount_in(type, to);
        amount %= amount_in(type, from);
        if (amount == 0)
            return result;
        if (type->is_predefined)
            break;
        for (MPI_Count i = 0;; i++) {
            const struct datatype *member = type->recipe->types[i];
            MPI_Count copies = copies_of_member(type, i);

            if (amount < copies * amount_in(member, from)) {
                type = member;
                break;
            }
            amount -= copies * amount_in(member, from);
            result += copies * amount_in(member, to);
        }
    }
    MPI_Datatype value = named_type_of(type->base)->value;

    if (!value || amount != amount_in(datatype_named(value), from))
        return MPI_UNDEFINED;
    return result + amount_in(datatype_named(value), to);
}

static bool walk_named(const struct datatype *type, MPI_Count count, signature_visitor *visit,
                       void *context)
{
    const struct named_type *named = named_type_of(type);

    if (named->family != FAMILY_PAIR)
        return visit(context, type, count);
    for (MPI_Count i = 0; i < count; i++)
        if (!visit(context, datatype_named(named->value), 1) ||
            !visit(context, datatype_named(named->index), 1))
            return false;
    return true;
}

bool signature_walk(const struct datatype *type, MPI_Count count, signature_visitor *visit,
                    void *context)
{
    if (count == 0 || type->size == 0)
        return true;
    if (type->base)
        return walk_named(type->base, count * (type->size / type->base->size), visit, context);
    for (MPI_Count copy = 0; copy < count; copy++)
        for (MPI_Count i = 0; i < type->recipe->type_count; i++)
            if (!signature_walk(type->recipe->types[i], copies_of_member(type, i), visit, context))
                return false;
    return true;
}
