#include "mpi/datatype/datatype.h"

#include "mpi/datatype/layout.h"
#include "mpi/datatype/named.h"
#include "mpi/datatype/recipe.h"

#include <stdlib.h>

/* With a list and not by recursion, as a program may nest types deeper than a stack allows. */
void datatype_destroy(struct datatype *type)
{
    struct datatype *doomed = NULL;

    while (type) {
        const struct recipe *recipe = type->recipe;

        for (MPI_Count i = 0; recipe && i < recipe->type_count; i++) {
            if (--recipe->types[i]->references == 0) {
                recipe->types[i]->recipe->next_doomed = doomed;
                doomed = recipe->types[i];
            }
        }
        layout_release(type->layout);
        free(type->signature);
        free(type->labels);
        free(type->recipe);
        free(type);
        type = doomed;
        doomed = type ? type->recipe->next_doomed : NULL;
    }
}

MPI_Datatype datatype_publish(struct datatype *type)
{
    if (!type->is_predefined && type->handle_copies++ == 0)
        type->handle = handle_create(HANDLE_DATATYPE, datatype_hold(type));
    return type->handle;
}

void datatype_withdraw(struct datatype *type)
{
    if (type->is_predefined || --type->handle_copies > 0)
        return;
    handle_destroy(type->handle);
    type->handle = NULL;
    datatype_release(type);
}

const char *datatype_describe(const struct datatype *type)
{
    if (!type->is_predefined)
        return "a derived datatype";
    return named_type_of(type->base)->name;
}
