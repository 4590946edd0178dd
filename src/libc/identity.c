/* Who and where a rank is: its process ID and its host. */
#include "libc/stand_in.h"

#include "base/map.h"
#include "base/text.h"
#include "libc/identity.h"
#include "model/machine.h"
#include "process/carrier.h"
#include "process/threads/roster.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    /* No real process has a number from here up. */
    FIRST_MADE_UP_PID = 1 << 22,
    MADE_UP_RANGE = 1 << 30,
};

int __gethostname_chk(char *name, size_t size, size_t room);

/* Two jobs get different numbers, as programs name their temporary files with them. */
static pid_t pid_before_first(void)
{
    return FIRST_MADE_UP_PID + (pid_t)(hash_word((uint64_t)job_pid) % MADE_UP_RANGE);
}

struct process *identity_find(pid_t pid)
{
    if (!process_resident() || REAL(getpid)() != job_pid)
        return NULL;
    if (pid == job_pid)
        return process_at(0);
    if (pid <= pid_before_first() || (size_t)(pid - pid_before_first()) >= process_count())
        return NULL;
    return process_at((size_t)(pid - pid_before_first()));
}

/* Rank 0 keeps the real one. */
pid_t identity_of(const struct process *process)
{
    return process->index == 0 ? job_pid : pid_before_first() + process->index;
}

static pid_t as_seen(pid_t real)
{
    struct process *resident = process_resident();

    return real == job_pid && resident ? identity_of(resident) : real;
}

const char *identity_real_path(const char *path)
{
    static _Thread_local char real[NAME_MAX];
    const char *number = path ? text_after(path, "/proc/") : NULL;
    char *rest = NULL;

    if (!number || strtol(number, &rest, 10) != as_seen(job_pid))
        return path;
    snprintf(real, sizeof real, "/proc/%d%s", job_pid, rest);
    return real;
}

EXPORTED pid_t getpid(void)
{
    return as_seen(REAL(getpid)());
}

pid_t identity_of_thread(void)
{
    const struct process *self = process_running();

    if (!self || !self->thread.borrower)
        return 0;
    return thread_with_name(self)->carrier->id;
}

EXPORTED pid_t gettid(void)
{
    return identity_of_thread() ? identity_of_thread() : as_seen(REAL(gettid)());
}

EXPORTED pid_t getppid(void)
{
    return as_seen(REAL(getppid)());
}

static int give_host_name(char *name, size_t size)
{
    struct process *resident = process_resident();
    char host[LONGEST_HOST_NAME + 1];

    if (!resident)
        return REAL(gethostname)(name, size);
    platform_host_name(machine, resident->cpu->host, host, sizeof host);

    size_t needed = strlen(host) + 1;
    memcpy(name, host, needed < size ? needed : size);
    return needed <= size ? 0 : fail_with(ENAMETOOLONG);
}

EXPORTED int gethostname(char *name, size_t size)
{
    return give_host_name(name, size);
}

EXPORTED int __gethostname_chk(char *name, size_t size, size_t room)
{
    return size > room ? REAL(__gethostname_chk)(name, size, room) : give_host_name(name, size);
}

EXPORTED int uname(struct utsname *system)
{
    struct process *resident = process_resident();
    int result = REAL(uname)(system);

    if (result == 0 && resident)
        platform_host_name(machine, resident->cpu->host, system->nodename, sizeof system->nodename);
    return result;
}
