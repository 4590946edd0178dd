/* The names and attributes of datatypes. Each rank has its own for the predefined ones. */
#ifndef ORRERY_MPI_DATATYPE_LABELS_H
#define ORRERY_MPI_DATATYPE_LABELS_H

#include "mpi/datatype/datatype.h"

/* Both run the program's callbacks, and give their error. */
int labels_copy_attributes(struct rank *self, struct datatype *from, struct datatype *to);
int labels_clear_attributes(struct rank *self, struct datatype *type);

#endif
