/* Holds real files to what the platform says of the disks that they are on: size and content. */
#ifndef ORRERY_MPI_IO_SPACE_H
#define ORRERY_MPI_IO_SPACE_H

#include "model/host/cpu.h"
#include "mpi/io/storage.h"

/* After a write. False if the disk now holds more than its size. */
bool space_suffices(const struct storage *storage, const struct cpu *host);

/* After a read that met the file's end. Stops the job if the disk's content promises more. */
void space_check_end(const struct storage *storage, const struct cpu *host);

#endif
