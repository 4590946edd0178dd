#include "binding/fortran/descriptor.h"

#include "base/compiler.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* glibc puts a block's size in the word before it, with flags in the low bits. */
enum {
    BLOCK_GRAIN = 16,
    FOLLOWS_USED_BLOCK = 1,
    IS_MAPPING = 2,
    BLOCK_FLAGS = 7,
};

#define LARGEST_SPAN ((ptrdiff_t)1 << 32)

/* How many spans lie between the first element and the last. Zero if there is no last. */
static ptrdiff_t spans_to_last(const struct descriptor *array)
{
    ptrdiff_t spans = 0;

    for (int axis = 0; axis < array->axis_count; axis++) {
        if (descriptor_length(array, axis) < 1)
            return 0;
        spans += (descriptor_length(array, axis) - 1) * array->axes[axis].stride;
    }
    return spans;
}

static bool is_mapped(uintptr_t address)
{
    unsigned char is_resident = 0;

    return mincore((void *)(address & -(uintptr_t)getpagesize()), 1, &is_resident) == 0;
}

/* Whether malloc() gave out `start` for just that many bytes, too few to hold the offset. */
static UNSANITIZED bool is_block_short_of(const char *start, size_t bytes, size_t offset)
{
    size_t page = (size_t)getpagesize();
    const size_t *header = (const size_t *)start - 1;

    if ((uintptr_t)start % BLOCK_GRAIN != 0 || !is_mapped((uintptr_t)header))
        return false;

    size_t size = *header & ~(size_t)BLOCK_FLAGS;
    size_t room = size - sizeof *header;
    if (size % BLOCK_GRAIN != 0 || size == 0 || room < bytes || room > offset)
        return false;
    if (*header & IS_MAPPING)
        return (uintptr_t)start % page == BLOCK_GRAIN && size % page == 0 &&
               room - bytes < 2 * page;

    const size_t *next = header + size / sizeof *header;
    return room - bytes < 3 * (size_t)BLOCK_GRAIN && is_mapped((uintptr_t)next) &&
           *next % BLOCK_GRAIN == FOLLOWS_USED_BLOCK && *next > BLOCK_GRAIN &&
           *next < (size_t)LARGEST_SPAN;
}

/*
 * After `a = reshape(...)` or the like has allocated an array, gfortran 14 passes whatever was in
 * memory as its span. So a span counts only if the memory that it describes can be the array's.
 */
ptrdiff_t descriptor_span(const struct descriptor *array)
{
    ptrdiff_t element = (ptrdiff_t)array->element_size;
    ptrdiff_t to_last = 0;

    if (array->axis_count == 0 || array->span <= element || array->span > LARGEST_SPAN)
        return element;

    ptrdiff_t spans = spans_to_last(array);
    if (__builtin_mul_overflow(spans, array->span, &to_last) ||
        !is_mapped((uintptr_t)array->first + (uintptr_t)to_last))
        return element;
    if (spans > 0 && is_block_short_of(array->first, (spans + 1) * element, to_last))
        return element;
    return array->span;
}

/* Since version 12, gfortran gives a variable a lower bound of 1 here, and its own copies 0. */
bool descriptor_is_temporary(const struct descriptor *array)
{
    for (int axis = 0; axis < array->axis_count; axis++)
        if (array->axes[axis].lower != 0 || descriptor_length(array, axis) < 1)
            return false;
    return __GNUC__ >= 12 && array->axis_count > 0;
}
