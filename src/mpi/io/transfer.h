/* Moves the real bytes between the running rank's buffer and a file. */
#ifndef ORRERY_MPI_IO_TRANSFER_H
#define ORRERY_MPI_IO_TRANSFER_H

#include "mpi/io/file.h"

struct file_transfer {
    const struct buffer *data;
    struct file_region region;
    bool is_write;
    MPI_Count file_bytes;   /* to move; afterwards, moved */
    MPI_Count memory_bytes; /* afterwards, what those are in memory */
};

/* Takes the time of packing and converting, but not the disk's. Ends caught up. */
int file_transfer(struct rank *self, const struct file *file, struct file_transfer *transfer);

#endif
