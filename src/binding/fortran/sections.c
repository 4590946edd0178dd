#include "binding/fortran/sections.h"

#include <string.h>

/* A descriptor that outlives the call. Strides are in bytes. */
struct shape {
    char *first;
    size_t element_size, element_count;
    int axis_count;
    ptrdiff_t lengths[MOST_AXES], strides[MOST_AXES];
};

struct copy {
    struct loan loan;
    struct shape shape;
    char *as_gathered; /* NULL unless the program goes on while the copy is written */
    _Alignas(max_align_t) char elements[];
};

static bool has_gaps(const struct descriptor *array, ptrdiff_t span)
{
    ptrdiff_t bytes = (ptrdiff_t)array->element_size;
    bool found = false;

    for (int axis = 0; axis < array->axis_count; axis++) {
        ptrdiff_t length = descriptor_length(array, axis);
        if (length < 1)
            return false;
        found |= length > 1 && array->axes[axis].stride * span != bytes;
        bytes *= length;
    }
    return found && array->element_size > 0;
}

static struct shape shape_of(const struct descriptor *array, ptrdiff_t span)
{
    struct shape shape = {.first = array->first,
                          .element_size = array->element_size,
                          .element_count = 1,
                          .axis_count = (unsigned char)array->axis_count};

    for (int axis = 0; axis < shape.axis_count; axis++) {
        shape.lengths[axis] = descriptor_length(array, axis);
        shape.strides[axis] = array->axes[axis].stride * span;
        shape.element_count *= (size_t)shape.lengths[axis];
    }
    return shape;
}

static size_t bytes_of(const struct shape *shape)
{
    return shape->element_count * shape->element_size;
}

/* Calls `move` for each element, with its address in the section and its offset in the copy. */
static ALWAYS_INLINE void walk(struct copy *copy,
                               void (*move)(struct copy *copy, char *element, size_t offset))
{
    const struct shape *shape = &copy->shape;
    ptrdiff_t indices[MOST_AXES] = {0};
    ptrdiff_t position = 0;

    for (size_t i = 0; i < shape->element_count; i++) {
        move(copy, shape->first + position, i * shape->element_size);
        for (int axis = 0; axis < shape->axis_count; axis++) {
            position += shape->strides[axis];
            if (++indices[axis] < shape->lengths[axis])
                break;
            position -= shape->strides[axis] * shape->lengths[axis];
            indices[axis] = 0;
        }
    }
}

static void take(struct copy *copy, char *element, size_t offset)
{
    memcpy(copy->elements + offset, element, copy->shape.element_size);
}

static void put(struct copy *copy, char *element, size_t offset)
{
    memcpy(element, copy->elements + offset, copy->shape.element_size);
}

/* What MPI has left alone, the program or another request may have changed since. */
static void put_changes(struct copy *copy, char *element, size_t offset)
{
    for (size_t i = 0; i < copy->shape.element_size; i++)
        if (copy->elements[offset + i] != copy->as_gathered[offset + i])
            element[i] = copy->as_gathered[offset + i] = copy->elements[offset + i];
}

static void gather(struct loan *loan)
{
    struct copy *copy = CONTAINER_OF(loan, struct copy, loan);

    walk(copy, take);
    if (copy->as_gathered)
        memcpy(copy->as_gathered, copy->elements, bytes_of(&copy->shape));
}

static void scatter(struct loan *loan)
{
    struct copy *copy = CONTAINER_OF(loan, struct copy, loan);

    if (copy->as_gathered)
        walk(copy, put_changes);
    else
        walk(copy, put);
}

static struct copy *copy_of(const struct shape *shape, bool is_written, enum use use)
{
    bool tracks_changes = is_written && use != UNTIL_RETURN;
    size_t bytes = bytes_of(shape);
    struct copy *copy = allocate_or_refuse(sizeof *copy + (tracks_changes ? 2 * bytes : bytes));

    copy->loan = (struct loan){.renew = gather, .settle = is_written ? scatter : NULL};
    copy->shape = *shape;
    copy->as_gathered = tracks_changes ? copy->elements + bytes : NULL;
    gather(&copy->loan);
    return copy;
}

/* Zero unless items of this type fill an element exactly, and without holes. */
static MPI_Count items_in_element(const struct shape *shape, MPI_Datatype type)
{
    MPI_Count size = 0;
    MPI_Count start = 0;
    MPI_Count extent = 0;

    if (type == MPI_DATATYPE_NULL || PMPI_Type_size_c(type, &size) || size == 0 ||
        shape->element_size % (size_t)size != 0)
        return 0;
    PMPI_Type_get_extent_c(type, &start, &extent);
    if (extent != size)
        return 0;
    PMPI_Type_get_true_extent_c(type, &start, &extent);
    return start == 0 && extent == size ? (MPI_Count)shape->element_size / size : 0;
}

/*
 * The first `count` items are some whole slabs along the last axis, then some along the axis before
 * it, and so on down to part of an element.
 */
static MPI_Datatype describe(const struct shape *shape, MPI_Datatype type, MPI_Count count,
                             MPI_Count items)
{
    MPI_Datatype slabs[MOST_AXES + 1];
    MPI_Datatype parts[MOST_AXES + 1];
    MPI_Count ones[MOST_AXES + 1];
    MPI_Count starts[MOST_AXES + 1] = {0};
    MPI_Datatype whole = MPI_DATATYPE_NULL;
    int axes = shape->axis_count;

    PMPI_Type_contiguous_c(items, type, &slabs[0]);
    for (int axis = 0; axis < axes; axis++) {
        PMPI_Type_create_hvector_c(shape->lengths[axis], 1, shape->strides[axis], slabs[axis],
                                   &slabs[axis + 1]);
        items *= shape->lengths[axis];
    }
    for (int part = 0; part < axes; part++) {
        int axis = axes - 1 - part;
        items /= shape->lengths[axis];
        PMPI_Type_create_hvector_c(count / items, 1, shape->strides[axis], slabs[axis],
                                   &parts[part]);
        starts[part + 1] = starts[part] + count / items * shape->strides[axis];
        count %= items;
    }
    PMPI_Type_contiguous_c(count, type, &parts[axes]);
    for (int part = 0; part <= axes; part++)
        ones[part] = 1;
    PMPI_Type_create_struct_c(axes + 1, ones, starts, parts, &whole);
    PMPI_Type_commit(&whole);
    for (int i = 0; i <= axes; i++) {
        PMPI_Type_free(&slabs[i]);
        PMPI_Type_free(&parts[i]);
    }
    return whole;
}

static _Noreturn void refuse_temporary(const char *call)
{
    refuse("%s: the compiler passed a temporary copy of the buffer, which is gone before MPI has "
           "used it. gfortran does so for a part of each element, such as a%%x, and for a pointer "
           "that the same procedure aims at one. Make the call in a procedure that takes the "
           "pointer as an argument",
           call);
}

static void refuse_restart(struct loan *loan)
{
    (void)loan;
    refuse_temporary("MPI_Start");
}

/* What is only read, and only once, can be kept. */
static struct section keep_temporary(struct section section, const struct shape *shape,
                                     bool is_written, enum use use, const char *call)
{
    if (is_written || use == UNTIL_UNKNOWN)
        refuse_temporary(call);

    struct copy *copy = copy_of(shape, false, use);
    copy->loan.renew = refuse_restart;
    section.address = copy->elements;
    section.copy = &copy->loan;
    return section;
}

struct section section_open(const struct descriptor *array, MPI_Count count, MPI_Datatype type,
                            bool is_written, enum use use, const char *call)
{
    struct section section = {address_of(array->first), count, type, false, NULL};
    ptrdiff_t span = descriptor_span(array);
    bool is_fleeting = use != UNTIL_RETURN && descriptor_is_temporary(array);

    if (!(is_fleeting || has_gaps(array, span)) || (type != MPI_DATATYPE_NULL && count <= 0))
        return section;

    const struct shape shape = shape_of(array, span);
    if (is_fleeting)
        return keep_temporary(section, &shape, is_written, use, call);

    MPI_Count items = items_in_element(&shape, type);
    if (items > 0) {
        MPI_Count room = items * (MPI_Count)shape.element_count;
        if (count > room)
            refuse("%s: the count is %lld, but the array section has room for %lld", call,
                   (long long)count, (long long)room);
        return (struct section){array->first, 1, describe(&shape, type, count, items), true, NULL};
    }
    if (use == UNTIL_UNKNOWN)
        refuse("%s: an array section with gaps needs a datatype that fits its elements", call);

    struct copy *copy = copy_of(&shape, is_written, use);
    section.address = copy->elements;
    section.copy = &copy->loan;
    return section;
}

void section_close(struct section *section, MPI_Request request)
{
    if (section->owns_type)
        PMPI_Type_free(&section->type);
    if (section->copy)
        loan_grant(section->copy, request);
}

void *section_whole(const struct descriptor *array, const char *call)
{
    if (descriptor_is_temporary(array))
        refuse_temporary(call);
    if (has_gaps(array, descriptor_span(array)))
        refuse("%s: the buffer is an array section with gaps, but must be contiguous", call);
    return address_of(array->first);
}
