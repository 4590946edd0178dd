#include "process/threads/affinity.h"

#include "base/map.h"
#include "base/memory.h"
#include "platform/placement/seats.h"
#include "process/process.h"
#include "process/threads/pthreads.h"

#include <errno.h>
#include <stdlib.h>

struct affinity {
    size_t count;
    int cores[];
};

static int core_count(void)
{
    return process_resident()->cpu->spec->cores;
}

/* Those that the launcher has bound the process to, or else all. */
static struct seat given_cores(void)
{
    const struct seat *seat = seats_find((size_t)process_resident()->index);

    return seat && seat->cores > 0 ? *seat : (struct seat){.cores = (uint32_t)core_count()};
}

size_t affinity_size(void)
{
    return CPU_ALLOC_SIZE(core_count());
}

/* Takes `fresh` over. Threads bind themselves again and again, to few different sets. */
static const struct affinity *lasting(struct affinity *fresh)
{
    static struct map known;

    void **slot = map_slot(&known, fresh->cores, fresh->count * sizeof *fresh->cores);

    if (*slot)
        free(fresh);
    else
        *slot = fresh;
    return *slot;
}

int affinity_from_set(size_t size, const cpu_set_t *set, const struct affinity **affinity)
{
    struct affinity *fresh = allocate_zeroed(1, sizeof *fresh + core_count() * sizeof(int));

    for (int core = 0; core < core_count(); core++)
        if (CPU_ISSET_S(core, size, set))
            fresh->cores[fresh->count++] = core;
    if (fresh->count == 0) {
        free(fresh);
        return EINVAL;
    }
    *affinity = lasting(fresh);
    return 0;
}

int affinity_to_set(const struct affinity *affinity, size_t size, cpu_set_t *set)
{
    if (size < affinity_size() || size % sizeof(long) != 0)
        return EINVAL;
    CPU_ZERO_S(size, set);

    struct seat given = given_cores();
    for (size_t i = 0; i < (affinity ? affinity->count : given.cores); i++)
        CPU_SET_S(affinity ? (size_t)affinity->cores[i] : given.core + i, size, set);
    return 0;
}

/* How many processes were on its host before it. */
static int order_of(const struct process *process)
{
    static struct map seated;
    static int *seats;
    static size_t count, capacity;

    for (; !seats || count <= (size_t)process->index; count++) {
        void **taken = map_slot(&seated, &process_at(count)->cpu->host, sizeof(uint32_t));

        seats = make_room(seats, count, &capacity, sizeof *seats);
        seats[count] = (int)(intptr_t)*taken;
        *taken = (void *)(intptr_t)(seats[count] + 1);
    }
    return seats[process->index];
}

int affinity_core(const struct affinity *affinity, unsigned thread)
{
    struct process *resident = process_resident();
    size_t share = (size_t)pthreads_cores(resident);
    const struct seat *seat = seats_find((size_t)resident->index);
    size_t place = (seat ? seat->core : (size_t)order_of(resident) * share) + thread % share;

    return affinity ? affinity->cores[place % affinity->count] : (int)(place % core_count());
}
