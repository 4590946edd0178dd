/* How gfortran, since version 8, passes an array of assumed rank. */
#ifndef ORRERY_BINDING_FORTRAN_DESCRIPTOR_H
#define ORRERY_BINDING_FORTRAN_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_AXES = 15
};

struct descriptor {
    char *first;
    ptrdiff_t offset;
    size_t element_size;
    int version;
    signed char axis_count, type;
    short attribute;
    ptrdiff_t span; /* not always set: see descriptor_span() */
    struct {
        ptrdiff_t stride; /* in spans */
        ptrdiff_t lower, upper;
    } axes[];
};

/* Below 1 for an array that is empty, or of assumed size. */
static inline ptrdiff_t descriptor_length(const struct descriptor *array, int axis)
{
    return array->axes[axis].upper - array->axes[axis].lower + 1;
}

/* The bytes in a stride of 1: more than an element has, if that is a part of a larger one. */
ptrdiff_t descriptor_span(const struct descriptor *array);

/* Whether the compiler has passed a copy, which is gone once the call returns. */
bool descriptor_is_temporary(const struct descriptor *array);

#endif
