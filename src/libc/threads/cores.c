/* The cores of the simulated host: how many there are, and which a thread may use. */
#include "libc/stand_in.h"

#include "libc/identity.h"
#include "libc/threads/futexes.h"
#include "process/image/addresses.h"
#include "process/threads/affinity.h"
#include "process/threads/pthreads.h"

#include <stdarg.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static long configuration(int name)
{
    struct process *resident = process_resident();

    if ((name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF) && resident)
        return resident->cpu->spec->cores;
    return REAL(sysconf)(name);
}

EXPORTED long sysconf(int name)
{
    return configuration(name);
}

EXPORTED long __sysconf(int name)
{
    return configuration(name);
}

EXPORTED int get_nprocs(void)
{
    struct process *resident = process_resident();

    return resident ? resident->cpu->spec->cores : REAL(get_nprocs)();
}

EXPORTED int get_nprocs_conf(void)
{
    struct process *resident = process_resident();

    return resident ? resident->cpu->spec->cores : REAL(get_nprocs_conf)();
}

/* NULL for a thread that is no rank's, whose cores are this machine's. */
static struct binding *binding_of_pid(pid_t pid)
{
    struct process *resident = process_resident();

    if (!resident)
        return NULL;
    if (pid == 0 || (in_forked_child && pid == REAL(getpid)()))
        return pthreads_binding(pthread_self());
    /* gettid(), as a system call, gives every rank's main thread the job's number. */
    if (pid == job_pid || identity_find(pid) == resident)
        return &libc_state_in_use()->binding;

    struct binding *binding = pthreads_binding_by_id(pid);
    /* To bind a process, hwloc binds all in /proc/self/task, even ours and other ranks'. */
    if (!binding && !in_forked_child && REAL(syscall)(SYS_tgkill, job_pid, pid, 0) == 0)
        return &libc_state_in_use()->binding;
    return binding;
}

static int get_cores(const struct binding *binding, size_t size, cpu_set_t *set)
{
    return set ? affinity_to_set(binding->affinity, size, set) : EFAULT;
}

static int set_cores(struct binding *binding, size_t size, const cpu_set_t *set)
{
    return set ? affinity_from_set(size, set, &binding->affinity) : EFAULT;
}

static int as_result(int error)
{
    return error ? fail_with(error) : 0;
}

EXPORTED int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    const struct binding *binding = binding_of_pid(pid);

    return binding ? as_result(get_cores(binding, size, set))
                   : REAL(sched_getaffinity)(pid, size, set);
}

EXPORTED int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *set)
{
    struct binding *binding = binding_of_pid(pid);

    return binding ? as_result(set_cores(binding, size, set))
                   : REAL(sched_setaffinity)(pid, size, set);
}

EXPORTED int pthread_getaffinity_np(pthread_t thread, size_t size, cpu_set_t *set)
{
    const struct binding *binding = pthreads_binding(thread);

    return binding ? get_cores(binding, size, set)
                   : REAL(pthread_getaffinity_np)(thread, size, set);
}

EXPORTED int pthread_setaffinity_np(pthread_t thread, size_t size, const cpu_set_t *set)
{
    struct binding *binding = pthreads_binding(thread);

    return binding ? set_cores(binding, size, set)
                   : REAL(pthread_setaffinity_np)(thread, size, set);
}

/* An allocator has an arena for each real core. */
static int get_core(const void *caller, unsigned *core, unsigned *node)
{
    const struct binding *binding = objects_is_in_allocator(caller) ? NULL : binding_of_pid(0);

    if (!binding)
        return REAL(getcpu)(core, node);
    if (core)
        *core = (unsigned)affinity_core(binding->affinity, binding->number);
    if (node)
        *node = 0;
    return 0;
}

EXPORTED int getcpu(unsigned *core, unsigned *node)
{
    return get_core(__builtin_return_address(0), core, node);
}

EXPORTED int sched_getcpu(void)
{
    unsigned core = 0;

    return get_core(__builtin_return_address(0), &core, NULL) == 0 ? (int)core : -1;
}

enum {
    MOST_ARGUMENTS = 6
};

static long call_for_rank(long number, const long *given, const void *caller)
{
    if (number == SYS_getcpu)
        return get_core(caller, (unsigned *)given[0], (unsigned *)given[1]);

    struct binding *binding = binding_of_pid((pid_t)given[0]);
    size_t size = (unsigned)given[1];

    if (!binding)
        return REAL(syscall)(number, given[0], given[1], given[2]);
    if (number == SYS_sched_setaffinity)
        return as_result(set_cores(binding, size, (const cpu_set_t *)given[2]));
    /* The kernel fills in only the size of its own sets, and returns that. */
    if (size > affinity_size() && size % sizeof(long) == 0)
        size = affinity_size();
    return as_result(get_cores(binding, size, (cpu_set_t *)given[2])) == 0 ? (long)size : -1;
}

/* LLVM's OpenMP and hwloc ask in this way. It reads all arguments, whether or not they are there.
 */
EXPORTED UNSANITIZED long syscall(long number, ...)
{
    long given[MOST_ARGUMENTS];
    va_list arguments;

    va_start(arguments, number);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        given[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_sched_getaffinity || number == SYS_sched_setaffinity || number == SYS_getcpu)
        return call_for_rank(number, given, __builtin_return_address(0));
    if (number == SYS_futex)
        return futex_call(given, __builtin_return_address(0));
    if (number == SYS_gettid && identity_of_thread())
        return identity_of_thread();
    return REAL(syscall)(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}
