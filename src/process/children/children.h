/* The real processes that each process has started, and the signals that they send it. */
#ifndef ORRERY_PROCESS_CHILDREN_CHILDREN_H
#define ORRERY_PROCESS_CHILDREN_CHILDREN_H

#include "process/children/lifeline.h"
#include "process/libc_state.h"

struct child {
    struct child *next; /* in the order of their births */
    struct process *parent;
    struct lifeline *line;
    pid_t pid;
    bool is_private;             /* to system(), so that no wait for any child takes it */
    volatile bool was_announced; /* by SIGCHLD */

    /* Its simulated date is the origin, plus its sleeps, plus its computation. */
    double origin;
    double scale;       /* simulated seconds for a second of CPU time; 0 if that is not measured */
    double cpu_seconds; /* when last seen */
    double cpu_of_ours; /* the part that only unmaps the other ranks' memory */
    double real_birth, real_seconds;
    double quiet_until;        /* it does nothing before this date, unless its parent acts */
    double idle_since;         /* in real time; 0 if it is not known to be idle */
    double uncharged_idleness; /* in real seconds */
    double killed_at;
    uint64_t signature; /* at the latest look, as is the next */
    const struct sleeper *sleeper;
    bool is_watched; /* its parent waits for it, and not just for a date */
    bool has_ended;
    siginfo_t ending;
};

static inline struct child *children_of(const struct process *process)
{
    return process->libc ? process->libc->children : NULL;
}

/* A child that is about to be started, at the process's date. `seen_pid` is what getpid() says. */
struct child *child_expect(struct process *self, pid_t seen_pid);

/* Once it is reaped, or could not be started. */
void child_forget(struct child *child);

struct child *child_find(const struct process *self, pid_t pid);

/* Whether any process has one. */
bool children_exist(void);

/* In the copy that fork() has made. */
void child_become(const struct child *child);

/* Sends SIGCHLD, unless that has been done. */
void child_announce(struct child *child, const siginfo_t *cause);

/* `environment`, with what ties a program to the child's record. Free only the array. */
char **child_environment(const struct child *child, char *const *environment);

/* The same in a copy made by fork(). NULL if that is no rank's child. */
char **child_own_environment(char *const *environment);

#endif
