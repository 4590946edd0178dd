/* The part of a file that a rank sees. A position counts etypes of it. */
#ifndef ORRERY_MPI_IO_VIEW_H
#define ORRERY_MPI_IO_VIEW_H

#include "mpi/io/datarep.h"
#include "mpi/io/storage.h"

struct view {
    MPI_Offset displacement;
    struct datatype *etype, *filetype; /* held */
    const struct datarep *datarep;

    /* As they are in the file. */
    MPI_Count etype_size, filetype_extent, filetype_end;
    struct layout *layout; /* the filetype's; NULL if it is empty */
};

/* The displacement is left at zero. */
int view_create(struct rank *self, struct datatype *etype, struct datatype *filetype,
                const char *datarep, bool is_writable, struct view *view);
void view_destroy(struct view *view);

/* Where `bytes` of data lie, from a position that is not negative. */
int view_region(struct rank *self, const struct view *view, MPI_Offset position, MPI_Count bytes,
                struct file_region *region);

int view_byte_offset(struct rank *self, const struct view *view, MPI_Offset position,
                     MPI_Offset *offset);

/* The first position that starts at or after the end of a file of that size. */
MPI_Offset view_end(const struct view *view, MPI_Offset file_size);

#endif
