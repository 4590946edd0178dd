#include "mpi/io/space.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "platform/mounts.h"

#include <math.h>
#include <sys/stat.h>

struct written_file {
    struct written_file *next;
    const char *path;
    double bytes;
};

struct space {
    double used;
    struct map by_path;
    struct written_file *files;
};

static struct space *space_of(const struct disk_spec *disk)
{
    static struct map spaces;
    struct space **space = (struct space **)map_slot(&spaces, &disk, sizeof(void *));

    if (!*space) {
        *space = allocate_zeroed(1, sizeof **space);
        for (size_t i = 0; i < disk->listed_count; i++)
            (*space)->used += disk->listed[i].bytes;
    }
    return *space;
}

static struct written_file *file_in(struct space *space, const struct storage *storage,
                                    const struct mount *mount)
{
    void **slot = map_slot_text(&space->by_path, storage->path);

    if (!*slot) {
        const struct listed_file *listed = mount_find_listed(mount, storage_plain_name(storage));
        struct written_file file = {space->files, duplicate_text(storage->path),
                                    listed ? listed->bytes : 0};
        *slot = space->files = duplicate(&file, 1, sizeof file);
    }
    return *slot;
}

static void measure(struct space *space, struct written_file *file)
{
    struct stat facts;
    double bytes = stat(file->path, &facts) == 0 ? (double)facts.st_size : 0;

    space->used += bytes - file->bytes;
    file->bytes = bytes;
}

bool space_suffices(const struct storage *storage, const struct cpu *host)
{
    const struct mount *mount = mount_of_file(host->spec, storage_plain_name(storage));

    if (!mount || isinf(mount->disk->size))
        return true;

    struct space *space = space_of(mount->disk);
    measure(space, file_in(space, storage, mount));
    /* The others may have been cut or deleted since. */
    for (struct written_file *file = space->files; file && space->used > mount->disk->size;
         file = file->next)
        measure(space, file);
    return space->used <= mount->disk->size;
}

void space_check_end(const struct storage *storage, const struct cpu *host)
{
    const char *name = storage_plain_name(storage);
    const struct mount *mount = mount_of_file(host->spec, name);
    const struct listed_file *listed = mount ? mount_find_listed(mount, name) : NULL;
    MPI_Offset size = 0;

    if (listed && storage_size(storage, &size) == 0 && (double)size < listed->bytes)
        die_at(mount->disk->list_path, listed->line,
               "a disk's content makes no files, and the program reads past the %lld real bytes of "
               "%s: create it with the %.0f that are listed",
               (long long)size, name, listed->bytes);
}
