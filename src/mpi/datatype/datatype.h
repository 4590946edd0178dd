/* Datatypes. Sizes and bounds are in bytes. Predefined ones are shared by all ranks. */
#ifndef ORRERY_MPI_DATATYPE_DATATYPE_H
#define ORRERY_MPI_DATATYPE_DATATYPE_H

#include "mpi/core/check.h"

struct datatype {
    MPI_Count size, extent;
    MPI_Count true_lb, true_extent;
    long references;
    bool is_predefined, is_committed;
    bool is_dense; /* any number of elements is one run of bytes, in order, from true_lb */
    bool has_lb_marker, has_ub_marker;
    unsigned char alignment;
    MPI_Datatype handle; /* NULL once the program has freed it */

    /* The predefined type that all the data has, or NULL. A pair such as MPI_2INT is one type. */
    struct datatype *base;
    MPI_Count lb;
    MPI_Count elements;      /* as MPI_Get_elements counts them */
    MPI_Count external_size; /* in external32 */
    struct layout *layout;
    struct signature *signature; /* NULL until it is first compared */
    struct recipe *recipe;       /* NULL for a named type */
    struct type_labels *labels;  /* NULL until a derived type gets a name or an attribute */
    long handle_copies;          /* how many times the program may free the handle */
};

enum {
    FIRST_NAMED_DATATYPE = 0x200,
    NAMED_DATATYPES = 0x100
};

/* By handle. The gaps are zero. */
extern struct datatype named_datatypes[NAMED_DATATYPES];

void datatypes_start(void);
void datatype_destroy(struct datatype *type);

static inline struct datatype *datatype_hold(struct datatype *type)
{
    type->references++;
    return type;
}

static inline void datatype_release(struct datatype *type)
{
    if (UNLIKELY(--type->references == 0))
        datatype_destroy(type);
}

/* Gives the program one more copy of the handle, which holds the type until it is withdrawn. */
MPI_Datatype datatype_publish(struct datatype *type);
void datatype_withdraw(struct datatype *type);

/* For a handle known to be one of the standard's names. */
static inline struct datatype *datatype_named(MPI_Datatype handle)
{
    return &named_datatypes[(uintptr_t)handle - FIRST_NAMED_DATATYPE];
}

/* NULL if the handle is not a datatype's. */
static inline struct datatype *datatype_of(MPI_Datatype handle)
{
    if (UNLIKELY((uintptr_t)handle - FIRST_NAMED_DATATYPE >= NAMED_DATATYPES))
        return handle_object(handle, HANDLE_DATATYPE);
    return datatype_named(handle)->is_predefined ? datatype_named(handle) : NULL;
}

/* For messages: "MPI_INT", or "a derived datatype". */
const char *datatype_describe(const struct datatype *type);

static inline int check_datatype(struct rank *self, const char *name, MPI_Datatype handle,
                                 struct datatype **type)
{
    *type = datatype_of(handle);
    if (UNLIKELY(!*type))
        return FAIL_HANDLE(self, MPI_ERR_TYPE, name, handle, "datatype");
    return MPI_SUCCESS;
}

static inline int check_committed(struct rank *self, const char *name, MPI_Datatype handle,
                                  struct datatype **type)
{
    int error = check_datatype(self, name, handle, type);

    if (UNLIKELY(!error && !(*type)->is_committed))
        return FAIL(self, MPI_ERR_TYPE, "%s (%p) is not committed: call MPI_Type_commit first",
                    name, (void *)handle);
    return error;
}

#endif
