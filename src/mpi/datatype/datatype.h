/* Datatypes. Sizes and bounds are in bytes. Predefined ones are shared by all ranks. */
#ifndef ORRERY_MPI_DATATYPE_DATATYPE_H
#define ORRERY_MPI_DATATYPE_DATATYPE_H

#include "mpi/check.h"

struct datatype {
    MPI_Count size, extent;
    MPI_Count true_lb, true_extent;
    long references;
    bool is_predefined, is_committed;
    bool is_dense; /* any number of elements is one run of bytes, in order, from true_lb */
    MPI_Datatype handle;
};

void datatypes_start(void);
void datatype_destroy(struct datatype *type);

static inline struct datatype *datatype_hold(struct datatype *type)
{
    type->references++;
    return type;
}

static inline void datatype_release(struct datatype *type)
{
    if (--type->references == 0)
        datatype_destroy(type);
}

/* NULL if the handle is not a datatype's. */
struct datatype *datatype_of(MPI_Datatype handle);

int check_datatype(struct rank *self, const char *name, MPI_Datatype handle,
                   struct datatype **type);
int check_committed(struct rank *self, const char *name, MPI_Datatype handle,
                    struct datatype **type);

#endif
