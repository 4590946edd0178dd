/* Moving typed data between ranks. Nothing here suspends or takes simulated time. */
#ifndef ORRERY_MPI_DATATYPE_BUFFER_H
#define ORRERY_MPI_DATATYPE_BUFFER_H

#include "compute/folding/fold.h"
#include "mpi/datatype/datatype.h"
#include "mpi/datatype/payload.h"

#include <string.h>

static inline MPI_Count buffer_bytes(const struct buffer *buffer)
{
    return buffer->count * buffer->type->size;
}

static inline struct buffer buffer_of_bytes(const void *address, MPI_Count bytes)
{
    return (struct buffer){(char *)address, bytes, datatype_named(MPI_BYTE)};
}

/* `count` elements, from the one numbered `first`. */
static inline struct buffer buffer_slice(const struct buffer *buffer, MPI_Count first,
                                         MPI_Count count)
{
    uintptr_t address = (uintptr_t)buffer->address + (uintptr_t)(first * buffer->type->extent);

    return (struct buffer){(char *)address, count, buffer->type};
}

/* Where the data of a dense buffer really starts. A NULL owner stands for our own memory. */
static inline char *buffer_locate(const struct rank *owner, const struct buffer *buffer)
{
    char *start = (char *)((uintptr_t)buffer->address + (uintptr_t)buffer->type->true_lb);

    return owner ? process_locate(&owner->process, start) : start;
}

/* Like buffer_copy(), after skipping some bytes of each side's data. */
void buffer_copy_part(struct rank *to_owner, const struct buffer *to, MPI_Count to_skip,
                      struct rank *from_owner, const struct buffer *from, MPI_Count from_skip,
                      MPI_Count bytes);

/*
 * Copies the first `bytes` of one buffer's data to the other's, whatever their layouts and
 * whichever rank is loaded. Folded bytes are skipped. Our own memory may be given any owner.
 */
static ALWAYS_INLINE void buffer_copy(struct rank *to_owner, const struct buffer *to,
                                      struct rank *from_owner, const struct buffer *from,
                                      MPI_Count bytes)
{
    if (UNLIKELY(!to->type->is_dense || !from->type->is_dense || folds_exist))
        buffer_copy_part(to_owner, to, 0, from_owner, from, 0, bytes);
    else if (LIKELY(bytes > 0))
        payload_copy(buffer_locate(to_owner, to), buffer_locate(from_owner, from), (size_t)bytes);
}

/* Whether all of the buffer lies in folded memory, so that its contents mean nothing. */
bool buffer_is_folded(const struct buffer *buffer);

/* Whether copying it looks up each run, as that may be folded or lie in another segment. */
bool buffer_needs_care(const struct rank *owner, const struct buffer *buffer);

/* Folded memory for a temporary, at an address that tells it from the others in use. */
char *buffer_folded_room(size_t bytes);

int check_any_buffer(struct rank *self, const char *names, const void *address, MPI_Count count,
                     MPI_Datatype type, struct buffer *buffer);

/* `names` holds the names of the three arguments, each ended by a NUL. */
static inline int check_buffer(struct rank *self, const char *names, const void *address,
                               MPI_Count count, MPI_Datatype type, struct buffer *buffer)
{
    if (UNLIKELY((uintptr_t)type - FIRST_NAMED_DATATYPE >= NAMED_DATATYPES ||
                 !datatype_named(type)->is_predefined || (uint64_t)count > UINT32_MAX ||
                 (uintptr_t)address <= (uintptr_t)MPI_IN_PLACE))
        return check_any_buffer(self, names, address, count, type, buffer);
    *buffer = (struct buffer){(char *)address, count, datatype_named(type)};
    return MPI_SUCCESS;
}

#endif
