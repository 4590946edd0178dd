#include "mpi/datatype/labels.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/datatype.h"
#include "mpi/objects/attribute.h"

#include <stdio.h>

struct type_labels {
    struct attributes attributes;
    char name[MPI_MAX_OBJECT_NAME];
};

static const char *first_name(const struct datatype *type)
{
    return type->recipe ? "" : datatype_describe(type);
}

/* NULL if the type has had neither a name nor an attribute. */
static struct type_labels *labels_if_any(const struct rank *self, const struct datatype *type)
{
    const struct map *own = rank_part_if_used(self, PART_DATATYPES);

    if (!type->is_predefined)
        return type->labels;
    return own ? map_get(own, &type, sizeof type) : NULL;
}

static struct type_labels *labels_of(struct rank *self, struct datatype *type)
{
    struct type_labels *labels = labels_if_any(self, type);

    if (labels)
        return labels;
    labels = allocate_zeroed(1, sizeof *labels);
    snprintf(labels->name, sizeof labels->name, "%s", first_name(type));
    if (type->is_predefined)
        *map_slot(rank_part(self, PART_DATATYPES, sizeof(struct map)), &type, sizeof type) = labels;
    else
        type->labels = labels;
    return labels;
}

int labels_copy_attributes(struct rank *self, struct datatype *from, struct datatype *to)
{
    const struct type_labels *labels = labels_if_any(self, from);

    if (!labels)
        return MPI_SUCCESS;
    return attributes_copy(self, &labels->attributes, from->handle,
                           &labels_of(self, to)->attributes, to->handle);
}

int labels_clear_attributes(struct rank *self, struct datatype *type)
{
    struct type_labels *labels = labels_if_any(self, type);

    return labels ? attributes_clear(self, &labels->attributes, type->handle) : MPI_SUCCESS;
}

int mpi_type_set_name(struct rank *self, struct datatype *datatype, const char *type_name)
{
    char *name = labels_of(self, datatype)->name;
    size_t length = strnlen(type_name, MPI_MAX_OBJECT_NAME - 1);

    memcpy(name, type_name, length);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    name[length] = '\0';
    return MPI_SUCCESS;
}

int mpi_type_get_name(struct rank *self, MPI_Datatype datatype, char *type_name, int *resultlen)
{
    const char *name = "MPI_DATATYPE_NULL";

    if (datatype != MPI_DATATYPE_NULL) {
        struct datatype *type = NULL;
        int error = check_datatype(self, "datatype", datatype, &type);

        if (error)
            return error;
        const struct type_labels *labels = labels_if_any(self, type);

        name = labels ? labels->name : first_name(type);
    }
    *resultlen = snprintf(type_name, MPI_MAX_OBJECT_NAME, "%s", name);
    return MPI_SUCCESS;
}

int mpi_type_create_keyval(struct rank *self, void (*type_copy_attr_fn)(void),
                           void (*type_delete_attr_fn)(void), int *type_keyval, void *extra_state)
{
    (void)self;
    return keyval_create(HANDLE_DATATYPE, type_copy_attr_fn, type_delete_attr_fn, extra_state,
                         type_keyval);
}

int mpi_type_free_keyval(struct rank *self, int *type_keyval)
{
    return keyval_free(self, HANDLE_DATATYPE, type_keyval);
}

int mpi_type_set_attr(struct rank *self, struct datatype *datatype, int type_keyval,
                      void *attribute_val)
{
    return attribute_set(self, &labels_of(self, datatype)->attributes, HANDLE_DATATYPE,
                         datatype->handle, type_keyval, attribute_val);
}

int mpi_type_get_attr(struct rank *self, struct datatype *datatype, int type_keyval,
                      void *attribute_val, int *flag)
{
    return attribute_get(self, &labels_of(self, datatype)->attributes, HANDLE_DATATYPE, type_keyval,
                         attribute_val, flag);
}

int mpi_type_delete_attr(struct rank *self, struct datatype *datatype, int type_keyval)
{
    return attribute_delete(self, &labels_of(self, datatype)->attributes, HANDLE_DATATYPE,
                            datatype->handle, type_keyval);
}
