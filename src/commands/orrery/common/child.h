/* Other programs, run without a shell and with their messages kept. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_CHILD_H
#define ORRERY_COMMANDS_ORRERY_COMMON_CHILD_H

#include "commands/common/command.h"

#include <stdbool.h>
#include <sys/types.h>

struct child {
    /* Set these first. The rest must be zero. */
    const struct command *command;
    struct command variables; /* NAME=VALUE, added to our environment */
    bool keeps_output;        /* standard output, with standard error; else it is dropped */
    int output;               /* if not 0, a scratch file that takes standard output instead */
    unsigned cpu_limit;       /* if not 0, seconds for each of its processes, which leave no core */

    pid_t pid;
    int messages;
};

/* Each child reads our standard input from its start if that is a file, and else nothing. */
void child_start(struct child *child);

/*
 * Waits, and returns what the child wrote, to free. If it failed, shows the end of that and
 * stops this command.
 */
char *child_finish(struct child *child);

/* The same, but returns NULL after a failure, for a caller that must tidy up. */
char *child_try_finish(struct child *child);

/* The same, but it says nothing: `status` is that of waitpid(). */
char *child_wait(struct child *child, int *status);

/* Those that children may run on. */
size_t core_count(void);

/* So many jobs will run at once: unless the user says otherwise, each gets its share of workers. */
void share_cores(size_t job_count);

/* A file with no name, for what a child writes. */
int scratch_open(void);

/* Closes it, and returns its bytes with a NUL after them, to free. `length` may be NULL. */
char *scratch_take(int scratch, size_t *length);

#endif
