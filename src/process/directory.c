#include "process/directory.h"

#include "base/file_id.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "process/image/real.h"
#include "process/libc_state.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Held open, since it may be renamed or removed. All the processes that are in it share it. */
struct directory {
    struct file_id identity;
    int descriptor;
    size_t users;
};

static struct map directories;
static struct directory *of_job;

static int hold(int folder, const char *path, struct directory **result)
{
    int descriptor = REAL(openat)(folder, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct stat status;

    if (descriptor < 0)
        return errno;
    if (fstatat(descriptor, ".", &status, 0) != 0) {
        int error = errno;
        REAL(close)(descriptor);
        return error;
    }

    struct directory found = {file_id_of(&status), descriptor, 0};
    void **slot = map_slot(&directories, &found.identity, sizeof found.identity);
    if (*slot)
        REAL(close)(descriptor);
    else
        *slot = duplicate(&found, 1, sizeof found);
    *result = *slot;
    (*result)->users++;
    return 0;
}

static void release(struct directory *directory)
{
    if (!directory || --directory->users > 0)
        return;
    map_remove(&directories, &directory->identity, sizeof directory->identity);
    REAL(close)(directory->descriptor);
    free(directory);
}

static void enter(const struct directory *directory)
{
    assert(directory);
    if (REAL(fchdir)(directory->descriptor) != 0)
        die("cannot return to a rank's working directory: %s", strerror(errno));
}

static void swap_directories(struct libc_state *leaving, const struct libc_state *entering)
{
    if (leaving->directory != entering->directory)
        enter(entering->directory ? entering->directory : of_job);
}

static int assign(struct libc_state *state, int folder, const char *path)
{
    struct directory *directory = NULL;
    int error = of_job ? 0 : hold(AT_FDCWD, ".", &of_job);

    if (!error)
        error = hold(folder, path, &directory);
    if (error)
        return error;
    libc_state_on_swap(swap_directories);
    release(state->directory);
    state->directory = directory;
    return 0;
}

static int change(int folder, const char *path)
{
    struct libc_state *state = libc_state_in_use();
    int error = assign(state, folder, path);

    if (!error)
        enter(state->directory);
    return error;
}

int directory_change(const char *path)
{
    return change(AT_FDCWD, path);
}

int directory_change_to_open(int descriptor)
{
    return change(descriptor, ".");
}

int directory_give(struct process *process, const char *path)
{
    return assign(libc_state_of(process), AT_FDCWD, path);
}
