#include "binding/shortcuts.h"

#include "binding/entry.h"
#include "libc/time/clocks.h"
#include "process/copies/doors.h"
#include "workers/legs.h"

#include <dlfcn.h>

static const struct door_answer DONE = {0}, DECLINED = {.is_declined = true};

/* Other communicators are in the table of handles. */
static struct door_answer ask_world(MPI_Comm comm, int *answer, bool wants_size)
{
    const struct rank *self = (const struct rank *)lane_away->image->resident;

    if (comm != MPI_COMM_WORLD || !answer || self->phase != AFTER_INIT)
        return DECLINED;
    orrery_fortran_caller = NULL;
    *answer = wants_size ? self->world->size : self->world->rank;
    return DONE;
}

static struct door_answer rank_on_worker(MPI_Comm comm, int *rank)
{
    return ask_world(comm, rank, false);
}

static struct door_answer size_on_worker(MPI_Comm comm, int *size)
{
    return ask_world(comm, size, true);
}

static struct door_answer wtime_on_worker(void)
{
    struct door_answer answer = DONE;

    return leg_glance(&answer.number) ? answer : DECLINED;
}

static struct door_answer clock_on_worker(clockid_t id, struct timespec *reading)
{
    double now = 0;

    if (!clocks_tell_date(id) || !leg_glance(&now))
        return DECLINED;
    *reading = clocks_reading_at(id, now);
    return DONE;
}

static struct door_answer day_on_worker(struct timeval *reading, void *zone)
{
    struct timespec now;

    if (zone || clock_on_worker(CLOCK_REALTIME, &now).is_declined)
        return DECLINED;
    *reading = span_coarsely(now);
    return DONE;
}

/* A profiler may have taken the name, or a translator of another ABI. */
static void add_shortcut(const char *name, uintptr_t on_worker, bool suits_any_abi)
{
    const struct objects *objects = &image_first()->objects;
    void *target = dlsym(RTLD_DEFAULT, name);
    const struct object *owner = object_at(target);

    if (owner && (owner == objects->ours || (suits_any_abi && owner == objects->our_translator)))
        door_add_shortcut((uintptr_t)target, on_worker);
}

void shortcuts_start(void)
{
    add_shortcut("PMPI_Comm_rank", (uintptr_t)rank_on_worker, false);
    add_shortcut("PMPI_Comm_size", (uintptr_t)size_on_worker, false);
    add_shortcut("PMPI_Wtime", (uintptr_t)wtime_on_worker, true);
    add_shortcut("clock_gettime", (uintptr_t)clock_on_worker, true);
    add_shortcut("gettimeofday", (uintptr_t)day_on_worker, true);
}
