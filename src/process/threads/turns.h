/*
 * The order in which a process's threads run, and how they wait for each other. Whatever one does
 * that another may see, it does when no other is earlier. While none of them waits for the engine,
 * they take turns ahead of it, and so with no change of process.
 */
#ifndef ORRERY_PROCESS_THREADS_TURNS_H
#define ORRERY_PROCESS_THREADS_TURNS_H

#include "process/threads/roster.h"

enum wait_end {
    WAIT_PENDING,
    WAIT_WOKEN,
    WAIT_TIMED_OUT,
    WAIT_DISTURBED /* by a signal or a cancellation */
};

struct thread_wait {
    struct stuck stuck;
    const void *address; /* for turns_wake(); or NULL */
    double until;        /* may be infinite */
    bool is_work;        /* a real thread would spin */
    bool is_prompt;      /* it ends with no cost of waking */
    bool is_deaf;        /* no signal ends it */
    bool is_watched;     /* something besides a call of another thread may end it */

    /* The rest is ours. */
    enum wait_end end;
    struct program_thread *thread;
    double since;
    struct list in_waits;
};

/* Suspends until no other thread of the process is earlier. For good, if the process is ending. */
void turns_take(struct process *self);

/* Suspends the thread that has the name. */
enum wait_end turns_wait(struct process *self, struct thread_wait *wait);

/* None of the rest suspends. This ends up to that many waits, oldest first, and counts them. */
int turns_wake(struct process *process, const void *address, int most);

int turns_count_waits(const struct process *process, const void *address);

/* For one that is pending. */
void turns_end_wait(struct thread_wait *wait, enum wait_end end);

/* Ends the thread's wait, if it is in one. */
void turns_disturb(struct program_thread *thread);

/* For a thread that has left the roster: another may be next. */
void turns_pass_on(struct roster *roster);

/* Moves the clock by what waking and meeting have cost since the last burst began. */
void turns_pay_debt(struct process *self);

/* Adds time for which the thread did not compute. To a main thread it is computation all the same,
 * so that a parallel region can be sampled and recorded as one block. */
void turns_count_as_work(struct process *self, double seconds);

#endif
