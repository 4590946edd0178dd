#include "runtime/headroom.h"

#include "base/compiler.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LONGEST_FILE = 8192,
    KIB = 1024
};

struct hierarchy {
    const char *marker; /* what precedes our group in /proc/self/cgroup */
    const char *mount, *limit, *usage;
    const char *cache[2]; /* the keys in memory.stat of what the kernel can take back */
};

static const struct hierarchy hierarchies[] = {
    {"\n0::",
     "/sys/fs/cgroup",
     "memory.max",
     "memory.current",
     {"\ninactive_file ", "\nactive_file "}},
    {":memory:",
     "/sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"\ntotal_inactive_file ", "\ntotal_active_file "}},
};

/* The text, after a newline, until the next call. The kernel is asked, and not our stand-ins. */
static const char *read_file(const char *folder, const char *name)
{
    static char path[2 * PATH_MAX];
    static char text[LONGEST_FILE] = "\n";
    long length = 0;

    snprintf(path, sizeof path, "%s/%s", folder, name);
    long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        length = syscall(SYS_read, file, text + 1, sizeof text - 2);
        syscall(SYS_close, file);
    }
    text[length > 0 ? length + 1 : 1] = '\0';
    return text;
}

static double number_after(const char *text, const char *key, double otherwise)
{
    const char *start = strstr(text, key);
    char *end = NULL;

    if (!start)
        return otherwise;
    start += strlen(key);
    double number = (double)strtoull(start, &end, 10);
    return end == start ? otherwise : number;
}

static void apply_limit(struct headroom *room, const struct hierarchy *hierarchy, const char *group)
{
    double limit = number_after(read_file(group, hierarchy->limit), "", INFINITY);

    if (limit == INFINITY)
        return;

    double used = number_after(read_file(group, hierarchy->usage), "", 0);
    const char *details = read_file(group, "memory.stat");
    for (size_t i = 0; i < LENGTH_OF(hierarchy->cache); i++)
        used -= number_after(details, hierarchy->cache[i], 0);
    room->available = fmin(room->available, limit - used);
    room->total = fmin(room->total, limit);
}

static void apply_limits(struct headroom *room, const struct hierarchy *hierarchy, const char *root)
{
    static char group[PATH_MAX];
    const char *name = strstr(read_file(root, "proc/self/cgroup"), hierarchy->marker);

    if (!name)
        return;
    name += strlen(hierarchy->marker);
    snprintf(group, sizeof group, "%s%s%.*s", root, hierarchy->mount, (int)strcspn(name, "\n"),
             name);

    /* The groups above ours limit us too. */
    const char *top = group + strlen(root) + strlen(hierarchy->mount);
    for (char *end = strchr(group, '\0'); end && end >= top; end = strrchr(group, '/')) {
        *end = '\0';
        apply_limit(room, hierarchy, group);
    }
}

struct headroom headroom_measure(const char *root)
{
    const char *machine = read_file(root, "proc/meminfo");
    struct headroom room = {
        KIB * (number_after(machine, "\nMemAvailable:", INFINITY) +
               number_after(machine, "\nSwapFree:", 0)),
        KIB * number_after(machine, "\nMemTotal:", INFINITY),
    };

    for (size_t i = 0; i < LENGTH_OF(hierarchies); i++)
        apply_limits(&room, &hierarchies[i], root);
    return room;
}
