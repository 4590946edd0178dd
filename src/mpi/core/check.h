/* Checks of plain arguments. Each gives an error code. Objects are checked in their own headers. */
#ifndef ORRERY_MPI_CORE_CHECK_H
#define ORRERY_MPI_CORE_CHECK_H

#include "mpi/core/error.h"

#include <string.h>

enum {
    LARGEST_TAG = (1 << 30) - 1
};

static inline int check_initialized(struct rank *self)
{
    if (UNLIKELY(self->users == 0))
        return FAIL(self, MPI_ERR_OTHER, "called %s",
                    self->phase == BEFORE_INIT ? "before MPI_Init" : "after MPI_Finalize");
    return MPI_SUCCESS;
}

static inline int check_pointer(struct rank *self, const char *name, const void *pointer)
{
    return UNLIKELY(!pointer) ? FAIL(self, MPI_ERR_ARG, "%s is a null pointer", name) : MPI_SUCCESS;
}

static inline int check_array(struct rank *self, const char *name, const void *array,
                              MPI_Count length)
{
    return length > 0 ? check_pointer(self, name, array) : MPI_SUCCESS;
}

/* `room` counts the terminator. */
static inline int check_text(struct rank *self, int error_class, const char *name, const char *text,
                             size_t room)
{
    if (text && strnlen(text, room) == room)
        return FAIL(self, error_class, "%s is longer than %zu characters", name, room - 1);
    return check_pointer(self, name, text);
}

static inline int check_not_negative(struct rank *self, int error_class, const char *name,
                                     MPI_Count value)
{
    if (UNLIKELY(value < 0))
        return FAIL(self, error_class, "%s is negative (%lld)", name, (long long)value);
    return MPI_SUCCESS;
}

static inline int check_natural(struct rank *self, const char *name, MPI_Count value)
{
    return check_not_negative(self, MPI_ERR_ARG, name, value);
}

static inline int check_count(struct rank *self, const char *name, MPI_Count count)
{
    return check_not_negative(self, MPI_ERR_COUNT, name, count);
}

static inline int check_thread_level(struct rank *self, const char *name, int level)
{
    if (level != MPI_THREAD_SINGLE && level != MPI_THREAD_FUNNELED &&
        level != MPI_THREAD_SERIALIZED && level != MPI_THREAD_MULTIPLE)
        return FAIL(self, MPI_ERR_ARG, "%s is %d, which is no level of thread support", name,
                    level);
    return MPI_SUCCESS;
}

static inline int check_tag(struct rank *self, const char *name, int tag)
{
    if (UNLIKELY(tag < 0 || tag > LARGEST_TAG))
        return FAIL(self, MPI_ERR_TAG, "%s is %d, outside 0 to %d", name, tag, LARGEST_TAG);
    return MPI_SUCCESS;
}

static inline int check_tag_or_any(struct rank *self, const char *name, int tag)
{
    return tag == MPI_ANY_TAG ? MPI_SUCCESS : check_tag(self, name, tag);
}

static inline int check_rank(struct rank *self, int error_class, const char *name, int rank,
                             int size)
{
    if (UNLIKELY(rank < 0 || rank >= size))
        return FAIL(self, error_class, "%s is %d, but the ranks are 0 to %d", name, rank, size - 1);
    return MPI_SUCCESS;
}

#endif
