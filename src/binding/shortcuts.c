#include "binding/shortcuts.h"

#include "binding/entry.h"
#include "libc/time/clocks.h"
#include "process/copies/doors.h"
#include "workers/legs.h"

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

static double wtime_on_worker(void)
{
    double now = 0;

    if (leg_glance(&now))
        return now;
    doors_pass();
    return wtime_for(__builtin_return_address(0));
}

static int clock_on_worker(clockid_t id, struct timespec *reading)
{
    double now = 0;

    if (clocks_tell_date(id) && leg_glance(&now)) {
        *reading = clocks_reading_at(id, now);
        return 0;
    }
    doors_pass();
    return clocks_read_for(__builtin_return_address(0), id, reading);
}

static int day_on_worker(struct timeval *reading, void *zone)
{
    double now = 0;

    if (!zone && leg_glance(&now)) {
        *reading = span_coarsely(clocks_reading_at(CLOCK_REALTIME, now));
        return 0;
    }
    doors_pass();
    return clocks_read_day_for(__builtin_return_address(0), reading, zone);
}

/* A clock is alike in every ABI. */
static void add_clock(const char *name, uintptr_t on_worker)
{
    const struct objects *objects = &image_first()->objects;
    void *target = dlsym(RTLD_DEFAULT, name);
    const struct object *owner = object_at(target);

    if (owner && (owner == objects->ours || owner == objects->our_translator))
        door_add_shortcut((uintptr_t)target, on_worker);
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
    add_clock("PMPI_Wtime", (uintptr_t)wtime_on_worker);
    add_clock("clock_gettime", (uintptr_t)clock_on_worker);
    add_clock("gettimeofday", (uintptr_t)day_on_worker);
}
