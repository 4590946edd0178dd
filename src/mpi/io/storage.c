#include "mpi/io/storage.h"

#include "base/claims.h"
#include "base/memory.h"
#include "mpi/io/space.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Runs this close together are moved through a window, which spares a system call for each. */
enum {
    CLOSE_STRIDE = 2048,
    MANY_RUNS = 8,
    WINDOW_SIZE = 1 << 18
};

struct movement {
    struct walk walk;
    const struct storage *storage;
    MPI_Offset origin;
    char *packed;
    MPI_Count moved;
    int error;
    bool is_write, is_over;
};

/* Programs name a file system in this way for other MPIs. */
static const char *path_of(const char *name)
{
    static const char *const prefixes[] = {"ufs:", "nfs:", "lustre:", "gpfs:", "pvfs2:", "xfs:"};

    for (size_t i = 0; i < LENGTH_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return name + strlen(prefixes[i]);
    return name;
}

const char *storage_plain_name(const struct storage *storage)
{
    return path_of(storage->name);
}

static char *absolute_path(const char *path)
{
    char *directory = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *absolute = directory ? format_text("%s/%s", directory, path) : duplicate_text(path);

    free(directory);
    return absolute;
}

int storage_open(const char *name, int amode, mode_t permissions, struct storage **storage)
{
    const char *path = path_of(name);
    int flags = O_CLOEXEC | (amode & MPI_MODE_CREATE ? O_CREAT : 0);
    struct stat facts;

    if ((amode & MPI_MODE_CREATE) && (amode & MPI_MODE_EXCL))
        flags |= O_EXCL;
    /* A window needs to read, even for a program that only writes. */
    int descriptor = open(path, flags | (amode & MPI_MODE_RDONLY ? O_RDONLY : O_RDWR), permissions);
    bool is_readable = descriptor >= 0;

    if (descriptor < 0 && errno == EACCES && (amode & MPI_MODE_WRONLY))
        descriptor = open(path, flags | O_WRONLY, permissions);
    if (descriptor < 0)
        return errno;
    int error = fstat(descriptor, &facts) != 0 ? errno : 0;

    if (error || S_ISDIR(facts.st_mode)) {
        close(descriptor);
        return error ? error : EISDIR;
    }
    claim_late_input(path, "the program's file");
    *storage = allocate(1, sizeof **storage);
    **storage = (struct storage){.descriptor = descriptor,
                                 .is_readable = is_readable,
                                 .name = duplicate_text(name),
                                 .path = absolute_path(path),
                                 .doomed_path =
                                     amode & MPI_MODE_DELETE_ON_CLOSE ? absolute_path(path) : NULL,
                                 .first_size = facts.st_size,
                                 .shared_pointer = amode & MPI_MODE_APPEND ? facts.st_size : 0};
    return 0;
}

void storage_release(struct storage *storage)
{
    if (--storage->references > 0)
        return;
    close(storage->descriptor);
    free(storage->doomed_path);
    free(storage->path);
    free(storage->name);
    free(storage);
}

int storage_delete(const char *name)
{
    return unlink(path_of(name)) == 0 ? 0 : errno;
}

int storage_size(const struct storage *storage, MPI_Offset *size)
{
    struct stat facts;

    if (fstat(storage->descriptor, &facts) != 0)
        return errno;
    *size = facts.st_size;
    return 0;
}

/* Gives fewer bytes than asked only at the end of the file or on an error. */
static MPI_Count move_bytes(struct movement *movement, bool is_write, char *memory,
                            MPI_Count length, MPI_Offset offset)
{
    int descriptor = movement->storage->descriptor;
    MPI_Offset start = movement->origin + offset;
    MPI_Count done = 0;

    while (done < length && !movement->error) {
        ssize_t step = is_write ? pwrite(descriptor, memory + done, length - done, start + done)
                                : pread(descriptor, memory + done, length - done, start + done);

        if (step == 0)
            break;
        if (step > 0)
            done += step;
        else if (errno != EINTR)
            movement->error = errno;
    }
    return done;
}

static void count_run(struct movement *movement, MPI_Count moved, MPI_Count length)
{
    movement->moved += moved;
    movement->is_over = moved < length || movement->error;
}

static void move_through_window(struct movement *movement, const struct runs *runs, MPI_Count first,
                                MPI_Count count)
{
    static char window[WINDOW_SIZE];
    MPI_Offset offset = runs->offset + first * runs->stride;
    MPI_Count span = (count - 1) * runs->stride + runs->length;
    MPI_Count found = move_bytes(movement, false, window, span, offset);

    if (movement->is_write)
        memset(window + found, 0, span - found);
    for (MPI_Count i = 0; i < count && !movement->is_over; i++) {
        char *place = window + i * runs->stride;
        MPI_Count length = runs->length;

        if (movement->is_write) {
            memcpy(place, movement->packed + movement->moved, length);
        } else {
            if (place + length > window + found)
                length = place < window + found ? window + found - place : 0;
            memcpy(movement->packed + movement->moved, place, length);
        }
        count_run(movement, length, runs->length);
    }
    if (movement->is_write && move_bytes(movement, true, window, span, offset) < span)
        movement->is_over = true;
}

static void move_runs(struct walk *walk, const struct runs *runs)
{
    struct movement *movement = CONTAINER_OF(walk, struct movement, walk);

    if (runs->count >= MANY_RUNS && runs->stride >= runs->length && runs->stride <= CLOSE_STRIDE &&
        movement->storage->is_readable) {
        MPI_Count most = WINDOW_SIZE / runs->stride;

        for (MPI_Count i = 0; i < runs->count && !movement->is_over; i += most)
            move_through_window(movement, runs, i, runs->count - i < most ? runs->count - i : most);
        return;
    }
    for (MPI_Count i = 0; i < runs->count && !movement->is_over; i++) {
        MPI_Count moved =
            move_bytes(movement, movement->is_write, movement->packed + movement->moved,
                       runs->length, runs->offset + i * runs->stride);

        count_run(movement, moved, runs->length);
    }
}

int storage_move(const struct storage *storage, struct file_region region, bool is_write,
                 char *packed, MPI_Count *bytes)
{
    struct movement movement = {.walk.visit = move_runs,
                                .storage = storage,
                                .origin = region.origin,
                                .packed = packed,
                                .is_write = is_write};

    layout_walk(region.layout, region.extent, region.skip, *bytes, &movement.walk);
    *bytes = movement.moved;
    if (movement.error)
        return movement.error;
    if (is_write && movement.is_over)
        return EIO;
    if (movement.is_over)
        space_check_end(storage, process_current->cpu);
    return !is_write || space_suffices(storage, process_current->cpu) ? 0 : ENOSPC;
}

static int class_of(int number)
{
    switch (number) {
    case EACCES:
    case EPERM:
        return MPI_ERR_ACCESS;
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
        return MPI_ERR_BAD_FILE;
    case EEXIST:
        return MPI_ERR_FILE_EXISTS;
    case EBUSY:
    case ETXTBSY:
        return MPI_ERR_FILE_IN_USE;
    case ENOSPC:
        return MPI_ERR_NO_SPACE;
    case ENOENT:
        return MPI_ERR_NO_SUCH_FILE;
    case EDQUOT:
        return MPI_ERR_QUOTA;
    case EROFS:
        return MPI_ERR_READ_ONLY;
    default:
        return MPI_ERR_IO;
    }
}

int check_system(struct rank *self, int number, const char *action, const char *name)
{
    if (number == 0)
        return MPI_SUCCESS;
    return FAIL(self, class_of(number), "cannot %s \"%.200s\": %s%s", action, name,
                strerror(number),
                number == EMFILE ? " (all ranks share one limit: raise it with ulimit -n)" : "");
}
