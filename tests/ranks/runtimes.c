/* What runtimes learn of their process without the C library's functions. */
#include "expect.h"

#include <hwloc.h>
#include <inttypes.h>
#include <sched.h>

extern void *__libc_stack_end;

static uintptr_t end_of_mapping(uintptr_t address)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[BUFSIZ];
    uintptr_t end = 0;

    while (end <= address && fgets(line, sizeof line, maps))
        end = strtoumax(strchr(line, '-') + 1, NULL, 16);
    fclose(maps);
    return end;
}

/* As R does. It takes -fPIC, as in a library. */
static void stack_end(void)
{
    for (int turn = 0; turn < 3; turn++) {
        EXPECT(end_of_mapping((uintptr_t)__libc_stack_end) - (uintptr_t)__builtin_frame_address(0) <
               64 << 10);
        let_others_run();
    }
}

/* As StarPU does, on a host of 200 cores. */
static void topology(void)
{
    hwloc_topology_t host;

    EXPECT(hwloc_topology_init(&host) == 0 && hwloc_topology_load(host) == 0);
    EXPECT(hwloc_get_nbobjs_by_type(host, HWLOC_OBJ_CORE) == 200);
    for (int i = 0; i < 2; i++) {
        int core = 199 - 2 * rank - i;
        hwloc_cpuset_t only = hwloc_get_obj_by_type(host, HWLOC_OBJ_PU, core)->cpuset;

        EXPECT(hwloc_set_cpubind(host, only, i ? HWLOC_CPUBIND_PROCESS : HWLOC_CPUBIND_THREAD) ==
               0);
        let_others_run();
        EXPECT(sched_getcpu() == core);
    }
    hwloc_topology_destroy(host);
}

PLAY_ONE_OF(SCENARIO(stack_end), SCENARIO(topology))
