#include "process/children/lifeline.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SECOND = 1000000000,
    MILLISECOND = 1000000,
    HELD_NAP = 100 * MILLISECOND,
};

static struct {
    struct lifeline *line;
    int slot;
    uint64_t serial;
    char job_program[sizeof "/proc/2147483647/exe"];
} own;

void lifeline_notify(struct lifeline *line)
{
    line->news++;
    if (line->held_count > 0)
        syscall(SYS_futex, &line->news, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void lifeline_take(struct lifeline *line, int slot)
{
    own.line = line;
    own.slot = slot;
    own.serial = line->serial;
    snprintf(own.job_program, sizeof own.job_program, "/proc/%d/exe", line->job);
}

void lifeline_find(const char *variable)
{
    char *rest = NULL;
    int segment = (int)strtol(variable, &rest, 10);
    unsigned long slot = *rest ? strtoul(rest + 1, &rest, 10) : LIFELINE_SLOTS;
    uint64_t serial = *rest ? strtoull(rest + 1, NULL, 10) : 0;
    struct shmid_ds status;

    /* If the job has ended, that number may be another program's by now. */
    if (slot >= LIFELINE_SLOTS || serial == 0 || shmctl(segment, IPC_STAT, &status) != 0 ||
        status.shm_segsz != LIFELINE_SLOTS * sizeof(struct lifeline))
        return;

    struct lifeline *lines = shmat(segment, NULL, 0);
    if (lines != (void *)-1 && lines[slot].serial == serial)
        lifeline_take(&lines[slot], (int)slot);
}

static bool is_tied(void)
{
    return own.line && own.line->serial == own.serial;
}

/* Unlike kill(), this takes a zombie for dead. */
static bool job_is_alive(void)
{
    return syscall(SYS_faccessat, AT_FDCWD, own.job_program, F_OK) == 0;
}

static int64_t nanoseconds_in(const struct timespec *span)
{
    return MIN(MAX(span->tv_sec, 0), INT32_MAX) * (int64_t)SECOND + span->tv_nsec;
}

static int64_t read_clock(clockid_t id)
{
    struct timespec now = {0};

    syscall(SYS_clock_gettime, id, &now);
    return nanoseconds_in(&now);
}

/* The program has just added a round figure to a reading of its own, and that is what counts. */
static int64_t nanoseconds_until(clockid_t id, const struct timespec *date)
{
    int64_t span = nanoseconds_in(date) - read_clock(id);

    return span > 0 ? roundup(span, MILLISECOND) : 0;
}

/* NULL if too many sleep at once. One that was killed in its sleep has left its entry behind. */
static struct sleeper *enlist(int64_t end, int64_t length)
{
    pid_t self = (pid_t)syscall(SYS_gettid);

    for (int i = 0; i < MOST_SLEEPERS; i++) {
        struct sleeper *sleeper = &own.line->sleepers[i];
        pid_t former = sleeper->thread;

        if ((former == 0 || syscall(SYS_kill, former, 0) != 0) &&
            atomic_compare_exchange_strong(&sleeper->thread, &former, self)) {
            sleeper->end = end;
            sleeper->real_end = read_clock(CLOCK_MONOTONIC) + length;
            return sleeper;
        }
    }
    return NULL;
}

static int await_rank(int64_t end)
{
    for (;;) {
        int news = own.line->news;

        if (!is_tied() || end <= own.line->rank_date ||
            read_clock(CLOCK_MONOTONIC) >= own.line->held_until || !job_is_alive())
            return 0;
        if (syscall(SYS_futex, &own.line->news, FUTEX_WAIT, news, &(struct timespec){0, HELD_NAP},
                    NULL, 0) != 0 &&
            errno == EINTR)
            return EINTR;
    }
}

static void reach(int64_t date)
{
    int64_t slept = own.line->slept;

    while (slept < date && !atomic_compare_exchange_weak(&own.line->slept, &slept, date))
        continue;
}

/* A sleep starts from the end of the latest that is over, so those side by side overlap. */
int lifeline_sleep(sleep_function *really, clockid_t id, int flags, const struct timespec *span,
                   struct timespec *left)
{
    if (!is_tied() || !span || span->tv_nsec < 0 || span->tv_nsec >= SECOND)
        return really(id, flags, span, left);

    int own_errno = errno;
    bool is_date = flags & TIMER_ABSTIME;
    int64_t length = is_date ? nanoseconds_until(id, span) : nanoseconds_in(span);
    int64_t end = own.line->slept + length;
    struct sleeper *sleeper = enlist(end, length);
    int error = really(id, flags, span, left);

    if (!error && sleeper) {
        own.line->held_count++;
        error = await_rank(end);
        if (is_tied())
            own.line->held_count--;
        if (error && left && !is_date)
            *left = (struct timespec){0};
    }
    if (is_tied()) {
        if (!error || error == EINTR)
            reach(error ? MIN(end, own.line->rank_date) : end);
        if (sleeper)
            sleeper->thread = 0;
    }
    errno = own_errno;
    return error;
}

int lifeline_kill(pid_t pid, int number, bool is_job_the_parent)
{
    if (!is_tied() || (pid != own.line->parent && !(is_job_the_parent && pid == own.line->job)))
        return (int)syscall(SYS_kill, pid, number);

    pid_t job = own.line->job;
    if (number <= 0 || number >= NSIG || number == SIGKILL || number == SIGSTOP ||
        number == SIGCONT || !job_is_alive())
        return (int)syscall(SYS_kill, job, number);

    siginfo_t cause = {.si_signo = RELAY_SIGNAL, .si_code = SI_QUEUE};
    cause.si_pid = (pid_t)syscall(SYS_getpid);
    cause.si_uid = getuid();
    cause.si_value.sival_int = own.slot * NSIG + number;
    return (int)syscall(SYS_rt_tgsigqueueinfo, job, job, RELAY_SIGNAL, &cause);
}
