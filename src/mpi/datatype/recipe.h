/* How a derived datatype was made. */
#ifndef ORRERY_MPI_DATATYPE_RECIPE_H
#define ORRERY_MPI_DATATYPE_RECIPE_H

#include "mpi/datatype/datatype.h"

/* The constructor's arguments. One block, released by free(). */
struct recipe {
    int combiner;
    bool is_large;    /* made by a large-count call */
    MPI_Count length; /* of each argument that is an array */
    MPI_Count type_count;
    struct datatype **types; /* held once the recipe belongs to a type */
    struct datatype *next_doomed;
    MPI_Count numbers[];
};

/* `arguments` are the constructor's numbers, in the order of its parameters. The types are left
 * for the caller to fill in. */
struct recipe *recipe_create(int combiner, bool is_large, MPI_Count length,
                             const struct counts *arguments);

/* The value or values of the constructor's numeric argument with that index. */
const MPI_Count *recipe_argument(const struct recipe *recipe, int index);

/* Checks each number against the least that its parameter allows. */
int check_recipe(struct rank *self, const struct recipe *recipe);

#endif
