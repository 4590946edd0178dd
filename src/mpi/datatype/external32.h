/* The standard's portable representation: big-endian, IEEE, of fixed sizes, with no padding. */
#ifndef ORRERY_MPI_DATATYPE_EXTERNAL32_H
#define ORRERY_MPI_DATATYPE_EXTERNAL32_H

#include "mpi/datatype/buffer.h"

/* Both are for the running rank's buffers. An integer that is too wide keeps its low bytes. */
void external32_encode(const struct buffer *from, void *to);

/* Converts the whole elements among `bytes`, and gives their native size. */
MPI_Count external32_decode(const void *from, MPI_Count bytes, const struct buffer *to);

#endif
