#include "mpi/datatype/signature.h"

#include "base/memory.h"
#include "mpi/datatype/named.h"
#include "mpi/datatype/recipe.h"

#include <stdlib.h>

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

/* The types of mixed elements that a walk is inside. They may nest deeper than a stack allows. */
struct nest {
    struct level {
        const struct datatype *type;
        MPI_Count copies_left, next_member;
    } * levels;
    size_t depth, capacity;
};

/* Visits a type whose elements are alike, and enters any other. */
static bool meet(struct nest *nest, const struct datatype *type, MPI_Count count,
                 signature_visitor *visit, void *context)
{
    if (count == 0 || type->size == 0)
        return true;
    if (type->base)
        return walk_named(type->base, count * (type->size / type->base->size), visit, context);
    nest->levels = make_room(nest->levels, nest->depth, &nest->capacity, sizeof *nest->levels);
    nest->levels[nest->depth++] = (struct level){type, count, 0};
    return true;
}

bool signature_walk(const struct datatype *type, MPI_Count count, signature_visitor *visit,
                    void *context)
{
    struct nest nest = {0};
    bool goes_on = meet(&nest, type, count, visit, context);

    while (goes_on && nest.depth > 0) {
        struct level *level = &nest.levels[nest.depth - 1];
        const struct datatype *outer = level->type;
        MPI_Count member = level->next_member++;

        if (level->next_member == outer->recipe->type_count) {
            level->next_member = 0;
            if (--level->copies_left == 0)
                nest.depth--;
        }
        goes_on = meet(&nest, outer->recipe->types[member], copies_of_member(outer, member), visit,
                       context);
    }
    free(nest.levels);
    return goes_on;
}
