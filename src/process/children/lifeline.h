/*
 * What a rank's child, and all its descendants, share with the job: a record in shared memory, in
 * which they count their sleeps. This file and lifeline.c are also built into the small library
 * that is preloaded into the programs that they run, so they use nothing else of ours.
 */
#ifndef ORRERY_PROCESS_CHILDREN_LIFELINE_H
#define ORRERY_PROCESS_CHILDREN_LIFELINE_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

/* Its value is "SEGMENT:SLOT:SERIAL". */
#define LIFELINE_VARIABLE "ORRERY_LIFELINE"

/* Carries a signal for the parent. Its value is the slot times NSIG, plus that signal. */
#define RELAY_SIGNAL (SIGRTMAX - 3)

enum {
    LIFELINE_SLOTS = 1 << 15,
    MOST_SLEEPERS = 16
};

/* Dates are in nanoseconds of a clock that only the family's sleeps move. */
struct lifeline {
    _Atomic uint64_t serial; /* changes once the rank has no more use for it */
    pid_t job, parent;       /* the second as getpid() tells the rank */
    _Atomic int64_t slept;
    _Atomic int64_t rank_date;
    /* Until then, by CLOCK_MONOTONIC, no sleep ends after the rank's date. */
    _Atomic int64_t held_until;
    atomic_int news; /* a futex, which changes after either of those two */
    atomic_int held_count;
    struct sleeper {
        _Atomic pid_t thread;          /* 0 when free */
        _Atomic int64_t end, real_end; /* the second by CLOCK_MONOTONIC */
    } sleepers[MOST_SLEEPERS];
};

/* Wakes the sleeps that are held. */
void lifeline_notify(struct lifeline *line);

/* The rest is for the child's side, and does what the C library would until one of these two. */
void lifeline_take(struct lifeline *line, int slot);
void lifeline_find(const char *variable);

typedef int sleep_function(clockid_t id, int flags, const struct timespec *span,
                           struct timespec *left);

/* As clock_nanosleep(), which `really` must be. */
int lifeline_sleep(sleep_function *really, clockid_t id, int flags, const struct timespec *span,
                   struct timespec *left);

/* As kill(). The job's own number means the rank too, if `is_job_the_parent`. */
int lifeline_kill(pid_t pid, int number, bool is_job_the_parent);

#endif
