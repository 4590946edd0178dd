/* Moving typed data between ranks. Nothing here suspends or takes simulated time. */
#ifndef ORRERY_MPI_DATATYPE_BUFFER_H
#define ORRERY_MPI_DATATYPE_BUFFER_H

#include "mpi/datatype/datatype.h"

static inline MPI_Count buffer_bytes(const struct buffer *buffer)
{
    return buffer->count * buffer->type->size;
}

static inline struct buffer buffer_of_bytes(const void *address, MPI_Count bytes)
{
    return (struct buffer){(char *)address, bytes, datatype_of(MPI_BYTE)};
}

/* `count` elements, from the one numbered `first`. */
static inline struct buffer buffer_slice(const struct buffer *buffer, MPI_Count first,
                                         MPI_Count count)
{
    uintptr_t address = (uintptr_t)buffer->address + (uintptr_t)(first * buffer->type->extent);

    return (struct buffer){(char *)address, count, buffer->type};
}

/*
 * Copies the first `bytes` of one buffer's data to the other's, whatever their layouts and
 * whichever rank is loaded. Folded bytes are skipped. Our own memory may be given any owner.
 */
void buffer_copy(struct rank *to_owner, const struct buffer *to, struct rank *from_owner,
                 const struct buffer *from, MPI_Count bytes);

/* Whether all of the buffer lies in folded memory, so that its contents mean nothing. */
bool buffer_is_folded(const struct buffer *buffer);

/* `names` holds the names of the three arguments, each ended by a NUL. */
int check_buffer(struct rank *self, const char *names, const void *address, MPI_Count count,
                 MPI_Datatype type, struct buffer *buffer);

#endif
