/* For tests of what reads the user's input: scratch files, and calls that must stop the job. */
#ifndef ORRERY_TESTS_INPUT_H
#define ORRERY_TESTS_INPUT_H

#include "unit.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A file that lives in memory, until it is closed. */
struct scratch {
    int file;
    char path[32];
};

static inline struct scratch scratch_holding(const char *text)
{
    struct scratch scratch = {.file = memfd_create("scratch", 0)};

    assert_int_equal(write(scratch.file, text, strlen(text)), strlen(text));
    snprintf(scratch.path, sizeof scratch.path, "/proc/self/fd/%d", scratch.file);
    return scratch;
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("'%s' is not in: %s", part, text ? text : "(nothing)");
}

/* `action` must end its process with status 1, and say `expected`. */
static inline void assert_refused(void (*action)(const char *), const char *input,
                                  const char *expected)
{
    struct scratch errors = scratch_holding("");
    char said[1024] = "";
    int status = 0;

    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(errors.file, STDERR_FILENO);
        action(input);
        _exit(0);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(pread(errors.file, said, sizeof said - 1, 0) >= 0);
    close(errors.file);
    assert_contains(said, expected);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 1);
}

#endif
