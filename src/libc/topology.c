#include "libc/stand_in.h"

#include "libc/topology.h"

#include "base/map.h"
#include "base/memory.h"
#include "platform/node_spec.h"

#include <string.h>
#include <unistd.h>

#define DESCRIPTION "HWLOC_SYNTHETIC"

/* Of this machine, on which the program's code is measured. 0 leaves it to hwloc. */
static long real_size(int name)
{
    long size = REAL(sysconf)(name);

    return size > 0 ? size : 0;
}

static char *describe(const struct host_spec *host)
{
    int sockets = host->node ? (int)host->node->sockets : 1;

    if (host->cores % sockets != 0)
        sockets = 1;
    return format_text(
        "[numa(memory=%ld)] package:%d l3:1(size=%ld) l2:%d(size=%ld) l1d:1(size=%ld) core:1 pu:1",
        real_size(_SC_PHYS_PAGES) * getpagesize(), sockets, real_size(_SC_LEVEL3_CACHE_SIZE),
        host->cores / sockets, real_size(_SC_LEVEL2_CACHE_SIZE), real_size(_SC_LEVEL1_DCACHE_SIZE));
}

static char *description_of(const struct host_spec *host)
{
    static struct map descriptions;
    void **slot = map_slot(&descriptions, &host, sizeof(struct host_spec *));

    if (!*slot)
        *slot = describe(host);
    return *slot;
}

bool topology_is_told_by(const char *name)
{
    return strcmp(name, DESCRIPTION) == 0 || strcmp(name, "HWLOC_THISSYSTEM") == 0;
}

char *topology_variable(const char *name)
{
    const struct process *resident = on_simulation_thread ? process_resident() : NULL;

    if (!resident)
        return NULL;
    return strcmp(name, DESCRIPTION) == 0 ? description_of(resident->cpu->spec) : "1";
}
