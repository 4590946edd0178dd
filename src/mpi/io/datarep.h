/* How data is represented in files. All of this may run the program's own functions. */
#ifndef ORRERY_MPI_IO_DATAREP_H
#define ORRERY_MPI_IO_DATAREP_H

#include "mpi/datatype/buffer.h"

enum datarep_kind {
    DATAREP_NATIVE,
    DATAREP_EXTERNAL32,
    DATAREP_USER
};

/* It lasts as long as the job. */
struct datarep {
    const char *name;
    enum datarep_kind kind;
    bool is_large;
    void (*read)(void), (*write)(void); /* conversion functions, or NULL */
    MPI_Datarep_extent_function *extent;
    void *extra_state;
};

/* NULL if the rank knows none by that name. */
const struct datarep *datarep_named(const struct rank *self, const char *name);

/* The size, bounds and layout that a type has in a file. On success, release the layout. */
int datarep_shape(struct rank *self, const struct datarep *datarep, const struct datatype *type,
                  struct datatype *shape);

/* How many bytes the data takes in a file. */
int datarep_size(struct rank *self, const struct datarep *datarep, const struct buffer *data,
                 MPI_Count *bytes);

/* The next two are for any but a native representation. `bytes` is the size of `encoded`. */
int datarep_encode(struct rank *self, const struct datarep *datarep, const struct buffer *data,
                   char *encoded, MPI_Count bytes);

/* Converts the whole elements among `*bytes`, and replaces that by their size in memory. */
int datarep_decode(struct rank *self, const struct datarep *datarep, const struct buffer *data,
                   char *encoded, MPI_Count *bytes);

#endif
