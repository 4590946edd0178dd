/* Open files. Each rank has its own struct file. */
#ifndef ORRERY_MPI_IO_FILE_H
#define ORRERY_MPI_IO_FILE_H

#include "mpi/comm/comm.h"
#include "mpi/io/view.h"

/* How a call reads or writes. With neither IO_AT nor IO_SHARED, it uses the rank's own pointer. */
enum {
    IO_READ = 1,
    IO_WRITE = 2,
    IO_AT = 4,
    IO_SHARED = 8,
    IO_ALL = 16
};

struct file {
    struct error_scope scope;
    long references; /* its handle, and its requests */
    struct comm *comm;
    struct storage *storage;
    struct info *hints; /* NULL until it has any */
    int amode;
    bool is_atomic;
    struct view view;
    MPI_Offset pointer;
    struct request *split; /* the split collective that has begun */
    int split_how;
};

void file_release(struct file *file);

/* Starts what such an access takes, at the engine's date, with no real file. */
struct request *file_occupy_disk(struct rank *self, const char *name, MPI_Count bytes,
                                 bool is_write);

/* Keeps the hints that the standard reserves. `info` may be NULL. */
void file_take_hints(struct file *file, const struct info *info);

/*
 * Collective. When all ranks have called, the first one runs `action`, at its own date. All get
 * the action's result, and the value that it leaves.
 */
typedef int file_action(struct file *file, MPI_Offset *value);
int file_act_once(struct rank *self, struct file *file, file_action *action, MPI_Offset *value);

/* Collective: fails on every rank unless all give the same value. */
int check_same(struct rank *self, struct comm *comm, const char *name, MPI_Count value);

int check_file(struct rank *self, const char *name, MPI_File handle, struct file **file);

/* Whether the file's mode allows that kind of access. */
int check_direction(struct rank *self, const struct file *file, int how);
int check_not_sequential(struct rank *self, const struct file *file);
int check_no_split(struct rank *self, const struct file *file);

/* Sends the call's errors to the handler of MPI_FILE_NULL. It never fails. */
int offer_scope_of_files(struct rank *self);

#endif
