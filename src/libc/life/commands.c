/* system() and popen(). The C library's own start and reap the shell where we cannot see it. */
#include "libc/stand_in.h"

#include "base/memory.h"
#include "libc/life/children.h"
#include "libc/life/commands.h"
#include "process/ownership.h"

#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* As if the shell had run and failed. */
    NO_SHELL = W_EXITCODE(127, 0)
};

struct command_pipe {
    struct command_pipe *next;
    FILE *stream;
    pid_t shell;
};

/* Returns its number, or -1. */
static pid_t start_shell(struct process *self, const char *command,
                         const posix_spawn_file_actions_t *actions, bool is_awaited)
{
    char *const arguments[] = {"sh", "-c", (char *)command, NULL};
    struct child *child = children_prepare(self);

    child->is_private = true;
    if (is_awaited)
        child_hold(child);

    int error =
        children_spawn(child, REAL(posix_spawn), _PATH_BSHELL, actions, NULL, arguments, environ);
    return error ? fail_with(error) : child->pid;
}

static int status_of(pid_t shell)
{
    int status = 0;

    while (waitpid(shell, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return status;
}

EXPORTED int system(const char *command)
{
    struct process *self = command ? burst_interrupt() : NULL;

    if (!self) {
        fflush(stdout);
        return REAL(system)(command);
    }

    pid_t shell = start_shell(self, command, NULL, true);
    burst_resume(self);
    return shell < 0 ? NO_SHELL : status_of(shell);
}

static ssize_t read_pipe(void *file, char *bytes, size_t length)
{
    return read((int)(intptr_t)file, bytes, length);
}

static int close_pipe(void *file)
{
    return REAL(close)((int)(intptr_t)file);
}

/* An ordinary stream would read with no regard for the date at which the command writes. */
static FILE *open_for_reading(int file)
{
    FILE *stream = fopencookie((void *)(intptr_t)file, "r",
                               (cookie_io_functions_t){.read = read_pipe, .close = close_pipe});

    if (stream)
        stream->_fileno = file; /* for fileno() */
    return stream;
}

static FILE *open_pipe(struct process *self, const char *command, bool reads)
{
    posix_spawn_file_actions_t actions;
    int ends[2];

    thread_catch_up(&self->thread);
    if (REAL(pipe2)(ends, O_CLOEXEC) != 0)
        return NULL;

    int own = ends[reads ? 0 : 1];
    int other = ends[reads ? 1 : 0];
    FILE *stream = reads ? open_for_reading(own) : fdopen(own, "w");

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, other, reads ? STDOUT_FILENO : STDIN_FILENO);

    pid_t shell = stream ? start_shell(self, command, &actions, false) : -1;
    posix_spawn_file_actions_destroy(&actions);
    REAL(close)(other);
    if (shell < 0) {
        if (stream)
            REAL(fclose)(stream);
        else
            REAL(close)(own);
        return NULL;
    }
    ownership_claim(own, self);

    struct command_pipe entry = {self->libc->command_pipes, stream, shell};
    self->libc->command_pipes = duplicate(&entry, 1, sizeof entry);
    return stream;
}

EXPORTED FILE *popen(const char *command, const char *mode)
{
    bool is_valid = mode[strspn(mode, "rwe")] == '\0' && !strchr(mode, 'r') != !strchr(mode, 'w');
    struct process *self = is_valid ? burst_interrupt() : NULL;

    if (!self) {
        fflush(stdout);
        return REAL(popen)(command, mode);
    }

    FILE *stream = open_pipe(self, command, strchr(mode, 'r'));
    burst_resume(self);
    return stream;
}

static struct command_pipe **link_to(const FILE *stream)
{
    struct process *resident = process_resident();

    if (!resident || !resident->libc || in_forked_child)
        return NULL;

    struct command_pipe **link = &resident->libc->command_pipes;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next;
    return *link ? link : NULL;
}

bool commands_own(const FILE *stream)
{
    return link_to(stream) != NULL;
}

EXPORTED int pclose(FILE *stream)
{
    struct command_pipe **link = link_to(stream);

    if (!link)
        return REAL(pclose)(stream);

    struct command_pipe entry = **link;
    free(*link);
    *link = entry.next;
    fclose(stream);
    return status_of(entry.shell);
}
