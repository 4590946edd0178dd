#include "base/system/real_cores.h"

#include "base/compiler.h"
#include "base/system/control_groups.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const struct hierarchy hierarchies[] = {
    {"\n0::", "/sys/fs/cgroup"},
    {":cpu,cpuacct:", "/sys/fs/cgroup/cpu"},
    {":cpu:", "/sys/fs/cgroup/cpu"},
};

/* No limit is "max" in the first file, and -1, which reads as a huge number, in the others. */
static void apply_quota(const char *group, void *context)
{
    double *cores = context;
    const char *both = kernel_file_read(group, "cpu.max");
    double quota = kernel_file_number(both, "", INFINITY);
    double period = kernel_file_number(both, " ", 0);

    if (period == 0) {
        quota = kernel_file_number(kernel_file_read(group, "cpu.cfs_quota_us"), "", INFINITY);
        period = kernel_file_number(kernel_file_read(group, "cpu.cfs_period_us"), "", 1);
    }
    if (quota / period < *cores)
        *cores = quota / period;
}

/* A core goes by the first of its hardware threads. */
static size_t core_of(size_t processor, const char *root)
{
    char folder[PATH_MAX];

    snprintf(folder, sizeof folder, "%s/sys/devices/system/cpu/cpu%zu/topology", root, processor);
    return (size_t)kernel_file_number(kernel_file_read(folder, "thread_siblings_list"), "",
                                      (double)processor);
}

size_t real_cores_among(const cpu_set_t *allowed, const char *root)
{
    cpu_set_t physical;

    CPU_ZERO(&physical);
    for (size_t processor = 0; processor < CPU_SETSIZE; processor++) {
        size_t core = CPU_ISSET(processor, allowed) ? core_of(processor, root) : CPU_SETSIZE;

        CPU_SET(core, &physical);
    }

    double cores = CPU_COUNT(&physical);
    for (size_t i = 0; i < LENGTH_OF(hierarchies); i++)
        control_groups_visit(root, &hierarchies[i], apply_quota, &cores);
    return cores < 1 ? 1 : (size_t)cores;
}

const cpu_set_t *real_affinity(void)
{
    static cpu_set_t allowed;

    if (CPU_COUNT(&allowed) == 0)
        sched_getaffinity(0, sizeof allowed, &allowed);
    return &allowed;
}

size_t real_core_count(void)
{
    return real_cores_among(real_affinity(), "");
}

/* sysconf() adds up the caches of AMD's chiplets, so it serves only where a sandbox hides these. */
double real_cache_bytes(const char *root)
{
    const double kib = 1024;
    char folder[PATH_MAX];
    double largest = 0;

    for (int index = 0;; index++) {
        snprintf(folder, sizeof folder, "%s/sys/devices/system/cpu/cpu0/cache/index%d", root,
                 index);

        double size = kib * kernel_file_number(kernel_file_read(folder, "size"), "", 0);
        if (size == 0)
            return largest > 0 ? largest : (double)sysconf(_SC_LEVEL3_CACHE_SIZE);
        largest = size > largest ? size : largest;
    }
}

int first_efficiency_core(void)
{
    return (int)kernel_file_number(kernel_file_read("/sys/devices/cpu_atom", "cpus"), "",
                                   CPU_SETSIZE);
}
