/*
 * The real file behind one collective open, which its ranks share. Nothing here suspends or takes
 * simulated time. An int result is 0 or an errno value.
 */
#ifndef ORRERY_MPI_IO_STORAGE_H
#define ORRERY_MPI_IO_STORAGE_H

#include "mpi/core/check.h"
#include "mpi/datatype/layout.h"

#include <sys/types.h>

struct storage {
    long references;
    int descriptor;
    bool is_readable;
    char *name;            /* as the program gave it */
    char *path;            /* absolute */
    char *doomed_path;     /* absolute; NULL without MPI_MODE_DELETE_ON_CLOSE */
    MPI_Offset first_size; /* when it was opened */
    MPI_Offset shared_pointer;
};

/* The result has no references yet. */
int storage_open(const char *name, int amode, mode_t permissions, struct storage **storage);
void storage_release(struct storage *storage);
int storage_delete(const char *name);

/* Without a prefix such as "nfs:". */
const char *storage_plain_name(const struct storage *storage);

int storage_size(const struct storage *storage, MPI_Offset *size);

/* The bytes of a layout that is repeated every `extent` from `origin`, after the first `skip`. */
struct file_region {
    MPI_Offset origin;
    struct layout *layout;
    MPI_Count extent, skip;
};

/* Moves `*bytes` of packed data, and says how many it moved: a read stops at the end of the file.
 */
int storage_move(const struct storage *storage, struct file_region region, bool is_write,
                 char *packed, MPI_Count *bytes);

/* MPI_SUCCESS for 0, or else the error class of an errno value. `action` is a verb. */
int check_system(struct rank *self, int number, const char *action, const char *name);

#endif
