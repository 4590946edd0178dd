/*
 * Threads whose waits end with no call that we see: in a spin, or in the kernel. They are looked at
 * again whenever another thread of their process has run, and now and then besides.
 */
#ifndef ORRERY_PROCESS_THREADS_WATCHERS_H
#define ORRERY_PROCESS_THREADS_WATCHERS_H

#include "process/threads/turns.h"

struct watch {
    struct thread_wait wait;
    /* If NULL, only the thread can tell, and it is woken to try. */
    bool (*is_over)(const struct watch *watch);
    bool is_outside;   /* another program may end it, so it proves no deadlock */
    bool is_of_openmp; /* what ends it happens as a burst starts, and not at any point of one */

    /* The rest is ours. */
    struct list in_watches, in_patrol;
    bool has_waited;
};

/* Suspends until it is over, may be over, or times out. */
enum wait_end watchers_wait(struct process *self, struct watch *watch);

/* For a thread that spins. Suspends for a small part of the time that it has been idle, or less. */
void watchers_idle(struct process *self, bool is_of_openmp);

/* Before and after the thread's burst is charged. `seconds` are those of this machine. */
void watchers_alert_early(struct process *self, double seconds);
void watchers_alert(struct process *self);

/* Called from an event, once, when nothing has happened for long and only watchers are left. */
extern void (*watchers_on_stall)(void);

#endif
