/* Opening and closing files, and their properties. */
#include "mpi/io/file.h"

#include "base/memory.h"
#include "mpi/calls/communicator.h"
#include "mpi/calls/file.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/construct/create.h"
#include "mpi/core/observers.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/info.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DIRECTIONS = MPI_MODE_RDONLY | MPI_MODE_RDWR | MPI_MODE_WRONLY,
    FILE_MODES = DIRECTIONS | MPI_MODE_APPEND | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE |
                 MPI_MODE_EXCL | MPI_MODE_SEQUENTIAL | MPI_MODE_UNIQUE_OPEN
};

int check_file(struct rank *self, const char *name, MPI_File handle, struct file **file)
{
    *file = handle_object(handle, HANDLE_FILE);
    error_offer_scope(self, *file ? &(*file)->scope : error_scope_of_files(self));
    return *file ? MPI_SUCCESS : FAIL_HANDLE(self, MPI_ERR_FILE, name, handle, "file");
}

int offer_scope_of_files(struct rank *self)
{
    error_offer_scope(self, error_scope_of_files(self));
    return MPI_SUCCESS;
}

int check_direction(struct rank *self, const struct file *file, int how)
{
    if ((how & IO_WRITE) && (file->amode & MPI_MODE_RDONLY))
        return FAIL(self, MPI_ERR_READ_ONLY, "fh was opened with MPI_MODE_RDONLY");
    if ((how & IO_READ) && (file->amode & MPI_MODE_WRONLY))
        return FAIL(self, MPI_ERR_ACCESS, "fh was opened with MPI_MODE_WRONLY");
    return MPI_SUCCESS;
}

int check_not_sequential(struct rank *self, const struct file *file)
{
    if (file->amode & MPI_MODE_SEQUENTIAL)
        return FAIL(self, MPI_ERR_UNSUPPORTED_OPERATION, "fh was opened with MPI_MODE_SEQUENTIAL");
    return MPI_SUCCESS;
}

int check_no_split(struct rank *self, const struct file *file)
{
    if (file->split)
        return FAIL(self, MPI_ERR_IO, "fh has a split collective that has not ended");
    return MPI_SUCCESS;
}

int check_same(struct rank *self, struct comm *comm, const char *name, MPI_Count value)
{
    MPI_Count first = value;

    coll_bcast_bytes(self, comm, &first, sizeof first, 0);
    MPI_Count dissenter = first == value ? 0 : comm->rank;

    coll_agree_on_max(self, comm, &dissenter);
    if (dissenter)
        return FAIL(self, MPI_ERR_NOT_SAME, "%s is %lld on rank 0, but not on rank %d", name,
                    (long long)first, (int)dissenter);
    return MPI_SUCCESS;
}

int file_act_once(struct rank *self, struct file *file, file_action *action, MPI_Offset *value)
{
    MPI_Offset outcome[2] = {0, *value};

    coll_synchronize(self, file->comm);
    if (file->comm->rank == 0) {
        thread_catch_up(&self->process.thread);
        outcome[0] = action(file, &outcome[1]);
    }
    coll_bcast_bytes(self, file->comm, outcome, sizeof outcome, 0);
    *value = outcome[1];
    return (int)outcome[0];
}

void file_take_hints(struct file *file, const struct info *info)
{
    static const char *const reserved[] = {"access_style",
                                           "cb_block_size",
                                           "cb_buffer_size",
                                           "cb_nodes",
                                           "chunked",
                                           "chunked_item",
                                           "chunked_size",
                                           "collective_buffering",
                                           "file_perm",
                                           "io_node_list",
                                           "nb_proc",
                                           "num_io_nodes",
                                           "striping_factor",
                                           "striping_unit",
                                           "mpi_assert_memory_alloc_kinds"};

    for (size_t i = 0; info && i < LENGTH_OF(reserved); i++) {
        const char *value = info_get(info, reserved[i]);

        if (value && !file->hints)
            file->hints = info_create();
        if (value)
            info_set(file->hints, reserved[i], value);
    }
}

static const char *fault_of_mode(int amode)
{
    if (amode & ~FILE_MODES)
        return "has a bit that is no file mode";
    if (__builtin_popcount(amode & DIRECTIONS) != 1)
        return "needs exactly one of MPI_MODE_RDONLY, MPI_MODE_RDWR and MPI_MODE_WRONLY";
    if ((amode & MPI_MODE_RDONLY) && (amode & (MPI_MODE_CREATE | MPI_MODE_EXCL)))
        return "has MPI_MODE_RDONLY with MPI_MODE_CREATE or MPI_MODE_EXCL";
    if ((amode & MPI_MODE_RDWR) && (amode & MPI_MODE_SEQUENTIAL))
        return "has MPI_MODE_RDWR with MPI_MODE_SEQUENTIAL";
    return NULL;
}

/* A hint that makes no sense is ignored. */
static mode_t permissions_of(const struct info *info)
{
    const char *text = info_get(info, "file_perm");
    char *end = NULL;
    unsigned long value = text ? strtoul(text, &end, 8) : 0;

    return text && *text && !*end && value <= 0777 ? value : 0666;
}

static int open_together(struct rank *self, struct comm *comm, const char *filename, int amode,
                         const struct info *info, struct storage **storage)
{
    struct {
        struct storage *storage;
        long number;
    } outcome = {0};
    int error = check_same(self, comm, "amode", amode);

    if (error)
        return error;
    if (fault_of_mode(amode))
        return FAIL(self, MPI_ERR_AMODE, "amode (%d) %s", amode, fault_of_mode(amode));
    if (comm->rank == 0) {
        thread_catch_up(&self->process.thread);
        outcome.number = storage_open(filename, amode, permissions_of(info), &outcome.storage);
        if (!outcome.number)
            outcome.storage->references = comm->size;
    }
    coll_bcast_bytes(self, comm, &outcome, sizeof outcome, 0);
    *storage = outcome.storage;
    return check_system(self, (int)outcome.number, "open", filename);
}

int mpi_file_open(struct rank *self, struct comm *comm, const char *filename, int amode,
                  struct info *info, MPI_File *fh)
{
    struct datatype *byte = datatype_named(MPI_BYTE);
    struct storage *storage = NULL;
    int error = open_together(self, comm, filename, amode, info, &storage);

    *fh = MPI_FILE_NULL;
    if (error)
        return error;
    struct file *file = allocate(1, sizeof *file);

    *file =
        (struct file){.scope = {.handle = handle_create(HANDLE_FILE, file), .kind = HANDLE_FILE},
                      .references = 1,
                      .comm = comm_duplicate(self, comm),
                      .storage = storage,
                      .amode = amode,
                      .pointer = amode & MPI_MODE_APPEND ? storage->first_size : 0};
    error_scope_set_handler(&file->scope, error_scope_of_files(self)->handler);
    file_take_hints(file, info);
    *fh = file->scope.handle;
    OBSERVE(file_opened(self, file));
    return view_create(self, byte, byte, "native", true, &file->view);
}

void file_release(struct file *file)
{
    if (--file->references > 0)
        return;
    errhandler_release(file->scope.handler);
    info_destroy(file->hints);
    view_destroy(&file->view);
    comm_release(file->comm);
    storage_release(file->storage);
    free(file);
}

static int delete_if_doomed(struct file *file, MPI_Offset *unused)
{
    const char *path = file->storage->doomed_path;
    int number = path ? storage_delete(path) : 0;

    (void)unused;
    return number == ENOENT ? 0 : number;
}

int mpi_file_close(struct rank *self, struct file *fh)
{
    MPI_Offset unused = 0;
    int error = check_no_split(self, fh);

    if (!error)
        error = check_system(self, file_act_once(self, fh, delete_if_doomed, &unused), "delete",
                             fh->storage->name);
    if (error)
        return error;
    OBSERVE(file_closed(self, fh));
    handle_destroy(fh->scope.handle);
    file_release(fh);
    return MPI_SUCCESS;
}

int mpi_file_delete(struct rank *self, const char *filename)
{
    thread_catch_up(&self->process.thread);
    return check_system(self, storage_delete(filename), "delete", filename);
}

static int truncate_to(struct file *file, MPI_Offset *size)
{
    return ftruncate(file->storage->descriptor, *size) == 0 ? 0 : errno;
}

static int allocate_up_to(struct file *file, MPI_Offset *size)
{
    return *size > 0 ? posix_fallocate(file->storage->descriptor, 0, *size) : 0;
}

static int resize(struct rank *self, struct file *file, MPI_Offset size, file_action *action)
{
    int error = check_direction(self, file, IO_WRITE);

    if (!error)
        error = check_not_sequential(self, file);
    if (!error)
        error = check_no_split(self, file);
    if (!error)
        error = check_same(self, file->comm, "size", size);
    if (!error)
        error = check_natural(self, "size", size);
    if (error)
        return error;
    return check_system(self, file_act_once(self, file, action, &size), "resize",
                        file->storage->name);
}

int mpi_file_set_size(struct rank *self, struct file *fh, MPI_Offset size)
{
    return resize(self, fh, size, truncate_to);
}

int mpi_file_preallocate(struct rank *self, struct file *fh, MPI_Offset size)
{
    return resize(self, fh, size, allocate_up_to);
}

int mpi_file_get_size(struct rank *self, struct file *fh, MPI_Offset *size)
{
    thread_catch_up(&self->process.thread);
    return check_system(self, storage_size(fh->storage, size), "measure", fh->storage->name);
}

int mpi_file_get_group(struct rank *self, struct file *fh, MPI_Group *group)
{
    return mpi_comm_group(self, fh->comm, group, false);
}

int mpi_file_get_amode(struct rank *self, struct file *fh, int *amode)
{
    (void)self;
    *amode = fh->amode;
    return MPI_SUCCESS;
}

int mpi_file_set_info(struct rank *self, struct file *fh, struct info *info)
{
    (void)self;
    file_take_hints(fh, info);
    return MPI_SUCCESS;
}

int mpi_file_get_info(struct rank *self, struct file *fh, MPI_Info *info_used)
{
    struct info *info = info_duplicate(fh->hints);

    (void)self;
    if (strlen(fh->storage->name) < MPI_MAX_INFO_VAL)
        info_set(info, "filename", fh->storage->name);
    info_set(info, "mpi_memory_alloc_kinds", "mpi,system");
    *info_used = info_publish(info);
    return MPI_SUCCESS;
}

/* Every access moves all of its bytes at one instant, so it is atomic in either mode. */
int mpi_file_set_atomicity(struct rank *self, struct file *fh, int flag)
{
    int error = check_same(self, fh->comm, "flag", flag != 0);

    if (!error)
        fh->is_atomic = flag != 0;
    return error;
}

int mpi_file_get_atomicity(struct rank *self, struct file *fh, int *flag)
{
    (void)self;
    *flag = fh->is_atomic;
    return MPI_SUCCESS;
}

/* The simulated disks have no cache, and every reader sees a write at once: nothing is left to do.
 */
int mpi_file_sync(struct rank *self, struct file *fh)
{
    return check_no_split(self, fh);
}
