#include "observe/traces/objects.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/io/file.h"
#include "mpi/rma/win.h"

#include <sys/param.h>

enum sort {
    GROUP,
    COMM,
    COMM_OF_PARTITIONS,
    WINDOW,
    OPEN_FILE
};

struct roster traced_groups, traced_comms, traced_windows, traced_files;

static struct traced_object *find_or_add(struct roster *roster, enum sort sort, unsigned context,
                                         long serial)
{
    static struct map known;
    const long key[] = {sort, context, serial};
    struct traced_object **object = (struct traced_object **)map_slot(&known, key, sizeof key);

    if (!*object) {
        *object = allocate_zeroed(1, sizeof **object);
        (*object)->number = (unsigned)roster->count;
        roster_add(roster, *object);
    }
    return *object;
}

static void name_once(struct traced_object *object, const char *name)
{
    if (!object->name && name && *name)
        object->name = duplicate_text(name);
}

unsigned traced_group(struct group *group)
{
    struct traced_object *object = find_or_add(&traced_groups, GROUP, 0, group->serial);

    if (!object->members)
        object->members = group_hold(group);
    return object->number;
}

/* Every rank's MPI_COMM_SELF has the same context. */
static struct traced_object *comm_of_sort(const struct comm *comm, enum sort sort)
{
    unsigned own = traced_group(comm->group);
    unsigned peers = traced_group(comm->peers);
    struct traced_object *object = find_or_add(&traced_comms, sort, comm->context, MIN(own, peers));

    object->group = MIN(own, peers);
    object->peer_group = MAX(own, peers);
    return object;
}

struct traced_object *traced_comm(const struct comm *comm)
{
    struct traced_object *object = comm_of_sort(comm, COMM);

    name_once(object, comm->name);
    if (comm->scope.handle == MPI_COMM_WORLD || comm->scope.handle == MPI_COMM_SELF)
        name_once(object,
                  comm->scope.handle == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
    return object;
}

unsigned traced_comm_of_partitions(const struct comm *comm)
{
    struct traced_object *object = comm_of_sort(comm, COMM_OF_PARTITIONS);

    name_once(object, "partitioned messages");
    return object->number;
}

static unsigned on_own_comm(struct roster *roster, enum sort sort, const struct comm *comm,
                            const char *name)
{
    struct traced_object *object = find_or_add(roster, sort, comm->context, comm->group->serial);

    object->comm = traced_comm(comm)->number;
    name_once(object, name);
    return object->number;
}

unsigned traced_window(const struct win *win)
{
    return on_own_comm(&traced_windows, WINDOW, win->comm, win->comm->name);
}

unsigned traced_file(const struct file *file)
{
    return on_own_comm(&traced_files, OPEN_FILE, file->comm, file->storage->path);
}
