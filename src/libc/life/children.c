/* Starting a child process, and talking to it through pipes. */
#include "libc/stand_in.h"

#include "base/message.h"
#include "libc/environment.h"
#include "libc/identity.h"
#include "libc/life/children.h"
#include "libc/life/fork_handlers.h"
#include "process/ownership.h"
#include "settings/settings.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct child *children_prepare(struct process *self)
{
    thread_catch_up(&self->thread);
    environment_complete();
    /* What the child prints comes after what ranks have printed. */
    fflush(stdout);

    struct child *child = child_expect(self, identity_of(self));
    child_start_clock(child, self->is_timed ? burst_scale(self) : 0);
    return child;
}

static double cpu_seconds(void)
{
    struct timespec used;

    REAL(clock_gettime)(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static pid_t fork_rank(void)
{
    struct process *self = burst_interrupt();

    if (!self)
        return REAL(fork)();

    struct child *child = children_prepare(self);
    double before = cpu_seconds();
    pid_t pid = REAL(fork)();

    if (pid == 0) {
        ownership_close_others(self);
        child_become(child);
        self->in_program = true;
        return 0;
    }
    child->pid = pid;
    /* Unmapping all the ranks' memory costs the child about what mapping it has cost us. */
    child->cpu_of_ours = cpu_seconds() - before;
    if (pid < 0)
        child_forget(child);
    burst_resume(self);
    return pid;
}

EXPORTED pid_t fork(void)
{
    return fork_rank();
}

/* POSIX allows it. A child that shared our memory could not have a state of its own. */
EXPORTED pid_t vfork(void)
{
    fork_handlers_are_skipped = true;

    pid_t pid = fork_rank();
    fork_handlers_are_skipped = false;
    return pid;
}

int children_spawn(struct child *child, __typeof__(posix_spawn) *really, const char *path,
                   const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                   char *const *arguments, char *const *environment)
{
    char **tied = child_environment(child, environment);

    ownership_hide_others(child->parent);

    int error = really(&child->pid, path, actions, attributes, arguments, tied);
    ownership_reveal();
    free(tied);
    if (error)
        child_forget(child);
    return error;
}

#define SPAWNER(name)                                                                              \
    EXPORTED int name(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,     \
                      const posix_spawnattr_t *attributes, char *const arguments[],                \
                      char *const environment[])                                                   \
    {                                                                                              \
        return spawn(REAL(name), pid, path, actions, attributes, arguments, environment);          \
    }

static int spawn(__typeof__(posix_spawn) *really, pid_t *pid, const char *path,
                 const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                 char *const *arguments, char *const *environment)
{
    struct process *self = burst_interrupt();

    if (!self)
        return really(pid, path, actions, attributes, arguments, environment);

    struct child *child = children_prepare(self);
    int error = children_spawn(child, really, path, actions, attributes, arguments, environment);

    if (!error && pid)
        *pid = child->pid;
    burst_resume(self);
    return error;
}

SPAWNER(posix_spawn)
SPAWNER(posix_spawnp)

/* The calls that take no environment find what they need in `environ`. */
static int execute(__typeof__(execve) *really, const char *path, char *const *arguments,
                   char *const *environment)
{
    char **tied = child_own_environment(environment);

    really(path, arguments, tied ? tied : environment);
    free(tied);
    return -1;
}

EXPORTED int execve(const char *path, char *const arguments[], char *const environment[])
{
    return execute(REAL(execve), path, arguments, environment);
}

EXPORTED int execvpe(const char *name, char *const arguments[], char *const environment[])
{
    return execute(REAL(execvpe), name, arguments, environment);
}

static struct process *interrupt_for_pipe(int file)
{
    const struct process *self = process_running();
    struct stat status;

    if (!self || !children_of(self) || !settings.charges_children || fstat(file, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return NULL;
    return burst_interrupt();
}

bool children_before_reading(int file)
{
    for (struct process *self = NULL; (self = interrupt_for_pipe(file));) {
        bool blocks = !(REAL(fcntl)(file, F_GETFL) & O_NONBLOCK);
        struct wish wish = {
            .until = blocks ? INFINITY : self->thread.clock, .wants_input = true, .file = file};

        children_wait(self, &wish);

        bool is_cut_short = blocks && !wish.is_met && self->has_signals_due;
        bool restarts = signals_due_restart(self);
        burst_resume(self);
        if (!is_cut_short || !restarts)
            return !is_cut_short;
    }
    return true;
}

void children_before_writing(int file)
{
    struct process *self = interrupt_for_pipe(file);

    if (self)
        children_meet(self);
    burst_resume(self);
}
