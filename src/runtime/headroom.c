#include "runtime/headroom.h"

#include "base/compiler.h"
#include "base/system/control_groups.h"

#include <math.h>

enum {
    KIB = 1024
};

struct controller {
    struct hierarchy hierarchy;
    const char *limit, *usage;
    const char *cache[2]; /* the keys in memory.stat of what the kernel can take back */
};

static const struct controller controllers[] = {
    {{"\n0::", "/sys/fs/cgroup"},
     "memory.max",
     "memory.current",
     {"\ninactive_file ", "\nactive_file "}},
    {{":memory:", "/sys/fs/cgroup/memory"},
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"\ntotal_inactive_file ", "\ntotal_active_file "}},
};

struct measurement {
    struct headroom *room;
    const struct controller *controller;
};

static void apply_limit(const char *group, void *context)
{
    const struct controller *controller = ((struct measurement *)context)->controller;
    struct headroom *room = ((struct measurement *)context)->room;
    double limit = kernel_file_number(kernel_file_read(group, controller->limit), "", INFINITY);

    if (limit == INFINITY)
        return;

    double used = kernel_file_number(kernel_file_read(group, controller->usage), "", 0);
    const char *details = kernel_file_read(group, "memory.stat");
    for (size_t i = 0; i < LENGTH_OF(controller->cache); i++)
        used -= kernel_file_number(details, controller->cache[i], 0);
    room->available = fmin(room->available, limit - used);
    room->total = fmin(room->total, limit);
}

struct headroom headroom_measure(const char *root)
{
    const char *machine = kernel_file_read(root, "proc/meminfo");
    struct headroom room = {
        KIB * (kernel_file_number(machine, "\nMemAvailable:", INFINITY) +
               kernel_file_number(machine, "\nSwapFree:", 0)),
        KIB * kernel_file_number(machine, "\nMemTotal:", INFINITY),
    };

    for (size_t i = 0; i < LENGTH_OF(controllers); i++)
        control_groups_visit(root, &controllers[i].hierarchy, apply_limit,
                             &(struct measurement){&room, &controllers[i]});
    return room;
}
