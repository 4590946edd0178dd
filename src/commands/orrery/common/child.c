#include "commands/orrery/common/child.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/system/real_cores.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LINES_SHOWN = 20,
    GRACE_SECONDS = 3
};

int scratch_open(void)
{
    int scratch = memfd_create("orrery", MFD_CLOEXEC);

    if (scratch < 0)
        die("cannot make a temporary file: %s", strerror(errno));
    return scratch;
}

char *scratch_take(int scratch, size_t *length)
{
    off_t size = lseek(scratch, 0, SEEK_END);
    char *bytes = allocate(size + 1, 1);
    ssize_t count = pread(scratch, bytes, size, 0);

    if (count < 0)
        die("cannot read a temporary file: %s", strerror(errno));
    close(scratch);
    bytes[count] = '\0';
    if (length)
        *length = count;
    return bytes;
}

static void redirect(int descriptor, const char *path, int mode)
{
    int opened = open(path, mode);

    if (opened < 0 || dup2(opened, descriptor) < 0)
        die("cannot open %s: %s", path, strerror(errno));
    if (opened != descriptor)
        close(opened);
}

static _Noreturn void become(const struct child *child)
{
    struct command command = {0};
    struct stat input;
    bool input_is_file = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);

    /* Whatever stops us must leave no long run behind. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(child->messages, STDERR_FILENO);
    redirect(STDIN_FILENO, input_is_file ? "/proc/self/fd/0" : "/dev/null", O_RDONLY);
    if (child->output)
        dup2(child->output, STDOUT_FILENO);
    else if (child->keeps_output)
        dup2(child->messages, STDOUT_FILENO);
    else
        redirect(STDOUT_FILENO, "/dev/null", O_WRONLY);
    if (child->cpu_limit) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){child->cpu_limit, child->cpu_limit + GRACE_SECONDS});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    for (size_t i = 0; i < child->variables.count; i++)
        putenv(child->variables.words[i]);
    command_append(&command, child->command);
    command_become(&command, command.words[0]);
}

void child_start(struct child *child)
{
    child->messages = scratch_open();
    fflush(NULL);
    erase_passing_line();
    child->pid = fork();
    if (child->pid < 0)
        die("cannot start %s: %s", child->command->words[0], strerror(errno));
    if (child->pid == 0)
        become(child);
}

static void show_last_lines(char *text)
{
    char *start = text + strlen(text);

    for (int lines = 0; start > text; start--) {
        if (start[-1] == '\n' && ++lines > LINES_SHOWN)
            break;
    }
    while (start) {
        const char *line = strsep(&start, "\n");
        if (*line)
            say("  %s", line);
    }
}

char *child_wait(struct child *child, int *status)
{
    if (waitpid(child->pid, status, 0) < 0)
        die("cannot wait for %s: %s", child->command->words[0], strerror(errno));
    return scratch_take(child->messages, NULL);
}

char *child_try_finish(struct child *child)
{
    const char *name = child->command->words[0];
    int status = 0;
    char *messages = child_wait(child, &status);

    if (status == 0)
        return messages;

    if (WIFSIGNALED(status))
        complain("%s was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    else
        complain("%s failed with status %d", name, WEXITSTATUS(status));
    show_last_lines(messages);
    free(messages);
    return NULL;
}

char *child_finish(struct child *child)
{
    char *messages = child_try_finish(child);

    if (!messages)
        stop(EXIT_FAILURE);
    return messages;
}

size_t core_count(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                           : sysconf(_SC_NPROCESSORS_ONLN);
}

void share_cores(size_t job_count)
{
    size_t share = job_count > 1 ? real_core_count() / job_count : 0;
    char *text = format_text("%zu", share > 0 ? share : 1);

    if (job_count > 1)
        setenv("ORRERY_CFG_CONTEXTS_NTHREADS", text, false);
    free(text);
}
