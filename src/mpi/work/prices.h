/*
 * The model of what a core takes to move and combine memory, in simulated seconds. The keys
 * describe the machine of smpi/host-speed, so a price follows its host's speed as a burst does.
 */
#ifndef ORRERY_MPI_WORK_PRICES_H
#define ORRERY_MPI_WORK_PRICES_H

#include "mpi/datatype/buffer.h"

/* Whether the first `bytes` of the type's data are one run. */
bool is_contiguous(const struct datatype *type, MPI_Count bytes);

double price_of_copy(const struct rank *payer, MPI_Count bytes);

/* Of gathering or scattering the first `bytes` of the type's data: 0 if they are contiguous. */
double price_of_packing(const struct rank *payer, const struct datatype *type, MPI_Count bytes);

/* Of moving them to or from contiguous memory, which is a copy if it is not packing. */
double price_of_staging(const struct rank *payer, const struct datatype *type, MPI_Count bytes);

/* Of folding an operand into that many bytes of the type's data. */
double price_of_reduction(const struct rank *payer, const struct datatype *type, MPI_Count bytes);

/* Of changing the representation of each of the buffer's elements. */
double price_of_conversion(const struct rank *payer, const struct buffer *data);

#endif
