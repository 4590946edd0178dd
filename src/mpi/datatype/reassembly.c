#include "mpi/datatype/reassembly.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/datatype/assembly.h"
#include "mpi/datatype/layout.h"

#include <stdlib.h>

struct reassembly {
    basic_shaper *shaper;
    void *context;
    struct map shapes; /* by the address of their type, which many others may hold */
    /* The types that wait for their members' shapes. They may nest deeper than a stack allows. */
    struct waiting {
        const struct datatype *type;
        MPI_Count next_member;
    } * waiting;
    size_t depth, capacity;
};

static struct datatype *shape_of(const struct reassembly *work, const struct datatype *type)
{
    return map_get(&work->shapes, &type, sizeof type);
}

static void destroy_shape(void *shape)
{
    layout_release(((struct datatype *)shape)->layout);
    free(shape);
}

/* Its members have theirs already. */
static bool make_shape(struct reassembly *work, const struct datatype *type)
{
    struct datatype *shape = allocate_zeroed(1, sizeof *shape);

    *map_slot(&work->shapes, &type, sizeof type) = shape;
    if (type->is_predefined)
        return work->shaper(work->context, type, shape);

    struct datatype **members = allocate(type->recipe->type_count, sizeof *members);
    for (MPI_Count i = 0; i < type->recipe->type_count; i++)
        members[i] = shape_of(work, type->recipe->types[i]);
    bool fits = assemble(type->recipe, members, shape);
    free(members);
    return fits;
}

static void ask_for(struct reassembly *work, const struct datatype *type)
{
    if (shape_of(work, type))
        return;
    work->waiting = make_room(work->waiting, work->depth, &work->capacity, sizeof *work->waiting);
    work->waiting[work->depth++] = (struct waiting){type, 0};
}

bool reassemble(const struct datatype *type, basic_shaper *shaper, void *context,
                struct datatype *shape)
{
    struct reassembly work = {.shaper = shaper, .context = context};
    bool succeeds = true;

    ask_for(&work, type);
    while (succeeds && work.depth > 0) {
        struct waiting *last = &work.waiting[work.depth - 1];

        if (!last->type->is_predefined && last->next_member < last->type->recipe->type_count) {
            ask_for(&work, last->type->recipe->types[last->next_member++]);
        } else {
            succeeds = make_shape(&work, last->type);
            work.depth--;
        }
    }
    if (succeeds) {
        struct datatype *made = map_remove(&work.shapes, &type, sizeof type);

        *shape = *made;
        free(made);
    }
    map_destroy(&work.shapes, destroy_shape);
    free(work.waiting);
    return succeeds;
}
