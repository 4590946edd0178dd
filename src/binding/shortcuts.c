#include "binding/shortcuts.h"

#include "binding/entry.h"
#include "process/copies/doors.h"

#include <dlfcn.h>

typedef int question(MPI_Comm comm, int *answer);

static question *ask_rank, *ask_size;

/* NULL unless the question is plainly right. Other communicators are in the table of handles. */
static const struct comm *world_asked(MPI_Comm comm, const int *answer)
{
    const struct rank *self = (const struct rank *)lane_away->image->resident;

    return comm == MPI_COMM_WORLD && answer && self->phase == AFTER_INIT ? self->world : NULL;
}

static int ask_at_home(question *ask, MPI_Comm comm, int *answer, const void *caller)
{
    doors_pass();
    if (!orrery_fortran_caller)
        orrery_fortran_caller = caller;
    return ask(comm, answer);
}

static int rank_on_worker(MPI_Comm comm, int *rank)
{
    const struct comm *world = world_asked(comm, rank);

    if (!world)
        return ask_at_home(ask_rank, comm, rank, __builtin_return_address(0));
    orrery_fortran_caller = NULL;
    *rank = world->rank;
    return MPI_SUCCESS;
}

static int size_on_worker(MPI_Comm comm, int *size)
{
    const struct comm *world = world_asked(comm, size);

    if (!world)
        return ask_at_home(ask_size, comm, size, __builtin_return_address(0));
    orrery_fortran_caller = NULL;
    *size = world->size;
    return MPI_SUCCESS;
}

/* A translator of another ABI, or a profiler, may have taken the name. */
static question *add_shortcut(const char *name, question *on_worker)
{
    void *target = dlsym(RTLD_DEFAULT, name);

    if (object_at(target) == image_first()->objects.ours)
        door_add_shortcut((uintptr_t)target, (uintptr_t)on_worker);
    return (question *)target;
}

void shortcuts_start(void)
{
    ask_rank = add_shortcut("PMPI_Comm_rank", rank_on_worker);
    ask_size = add_shortcut("PMPI_Comm_size", size_on_worker);
}
