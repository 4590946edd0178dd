#include "unit.h"

#include "base/system/real_cores.h"
#include "runtime/headroom.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static char root[PATH_MAX / 2];

static void write_file(const char *name, const char *text)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int make_machine(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "headroom-XXXXXX");
    assert_non_null(mkdtemp(root));
    write_file("proc/meminfo", "MemTotal: 100 kB\nMemAvailable:   60 kB\nSwapFree: 4 kB\n");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static int remove_machine(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void without_groups_the_machine_decides(void **state)
{
    (void)state;
    assert_close(headroom_measure(root).available, 65536, 0);
    write_file("proc/meminfo", "");
    assert_true(headroom_measure(root).available == INFINITY);
}

static void a_group_above_ours_limits_us(void **state)
{
    (void)state;
    write_file("proc/self/cgroup", "0::/batch/job\n");
    write_file("sys/fs/cgroup/batch/job/memory.max", "max\n");
    write_file("sys/fs/cgroup/batch/memory.max", "5000\n");
    write_file("sys/fs/cgroup/batch/memory.current", "4000\n");
    write_file("sys/fs/cgroup/batch/memory.stat",
               "anon 3700\ninactive_file 200\nactive_file 100\n");
    assert_close(headroom_measure(root).available, 1300, 0);
    assert_close(headroom_measure(root).total, 5000, 0);
}

static void a_container_sees_its_first_version_group_at_the_top(void **state)
{
    (void)state;
    write_file("proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n");
    write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
    write_file("sys/fs/cgroup/memory/memory.usage_in_bytes", "2000\n");
    assert_close(headroom_measure(root).available, 7000, 0);
}

static void cores_are_physical_allowed_and_within_the_quota(void **state)
{
    cpu_set_t allowed;
    char name[100];
    char siblings[20];

    (void)state;
    CPU_ZERO(&allowed);
    /* Eight cores of two threads each. Five of them have a thread that is allowed. */
    for (int processor = 0; processor < 16; processor++) {
        snprintf(name, sizeof name, "sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
                 processor);
        snprintf(siblings, sizeof siblings, "%d,%d\n", processor % 8, processor % 8 + 8);
        write_file(name, siblings);
        if (processor < 4 || (processor >= 10 && processor <= 12))
            CPU_SET(processor, &allowed);
    }
    assert_int_equal(real_cores_among(&allowed, root), 5);
    write_file("proc/self/cgroup", "0::/batch/job\n");
    write_file("sys/fs/cgroup/batch/job/cpu.max", "max 100000\n");
    assert_int_equal(real_cores_among(&allowed, root), 5);
    write_file("sys/fs/cgroup/batch/cpu.max", "350000 100000\n");
    assert_int_equal(real_cores_among(&allowed, root), 3);
    write_file("proc/self/cgroup", "3:cpu,cpuacct:/a\n");
    write_file("sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "-1\n");
    write_file("sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "100000\n");
    assert_int_equal(real_cores_among(&allowed, root), 5);
    write_file("sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(real_cores_among(&allowed, root), 1);
}

static void the_cache_is_that_of_one_core(void **state)
{
    (void)state;
    write_file("sys/devices/system/cpu/cpu0/cache/index0/size", "32K\n");
    write_file("sys/devices/system/cpu/cpu0/cache/index1/size", "3072K\n");
    assert_int_equal((long)real_cache_bytes(root), 3 << 20);
}

#define ON_A_MACHINE(test) cmocka_unit_test_setup_teardown(test, make_machine, remove_machine)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_MACHINE(without_groups_the_machine_decides),
        ON_A_MACHINE(a_group_above_ours_limits_us),
        ON_A_MACHINE(a_container_sees_its_first_version_group_at_the_top),
        ON_A_MACHINE(cores_are_physical_allowed_and_within_the_quota),
        ON_A_MACHINE(the_cache_is_that_of_one_core),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
