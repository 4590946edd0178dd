/* What threads are told of their cores and their stacks. */
#include "expect.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

int omp_get_num_procs(void);

static cpu_set_t only(int core)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    CPU_SET(core, &set);
    return set;
}

static void *tell_core(void *core)
{
    *(int *)core = sched_getcpu();
    return NULL;
}

static int core_of_new_thread(const pthread_attr_t *attributes)
{
    pthread_t thread;
    int core = -1;

    EXPECT(pthread_create(&thread, attributes, tell_core, &core) == 0);
    pthread_join(thread, NULL);
    return core;
}

/* 50 ranks on 200 cores. */
static void wide_host(void)
{
    cpu_set_t set;
    cpu_set_t wanted = only(200);
    pthread_attr_t attributes;

    EXPECT(get_nprocs() == 200 && sched_getcpu() == 4 * rank);
    EXPECT(sched_getaffinity(getpid(), sizeof set, &set) == 0 && CPU_COUNT(&set) == 200);
    EXPECT(sched_getaffinity(0, 8, &set) == -1 && errno == EINVAL);
    EXPECT(syscall(SYS_sched_getaffinity, 0, sizeof set, &set) == 32);
    EXPECT(sched_setaffinity(0, sizeof wanted, &wanted) == -1 && errno == EINVAL);

    wanted = only(199 - rank);
    EXPECT(sched_setaffinity(0, sizeof wanted, &wanted) == 0);
    let_others_run();
    EXPECT(pthread_getaffinity_np(pthread_self(), sizeof set, &set) == 0);
    EXPECT(CPU_EQUAL(&set, &wanted) && sched_getcpu() == 199 - rank);
    EXPECT(core_of_new_thread(NULL) == 199 - rank);

    wanted = only(100);
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof wanted, &wanted);
    EXPECT(core_of_new_thread(&attributes) == 100);
    pthread_attr_destroy(&attributes);
}

static void teams(void)
{
    int members = 0;

    let_others_run();
#pragma omp parallel reduction(+ : members)
    members++;
    EXPECT(members == (get_nprocs() > size ? get_nprocs() / size : 1));
    EXPECT(omp_get_num_procs() == get_nprocs());
    let_others_run();
}

static void own_stack(void)
{
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t bytes = 0;

    EXPECT(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
    EXPECT(bytes >> 10 >= 500 && bytes >> 10 <= 520);
    EXPECT((uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom < bytes);
}

PLAY_ONE_OF(SCENARIO(wide_host), SCENARIO(teams), SCENARIO(own_stack))
