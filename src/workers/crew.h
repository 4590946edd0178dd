/*
 * Kernel threads that run jobs for their chief, the thread that started them. This is all the state
 * that they share. Only the chief calls these.
 */
#ifndef ORRERY_WORKERS_CREW_H
#define ORRERY_WORKERS_CREW_H

#include "base/list.h"

#include <stdatomic.h>
#include <stdint.h>

enum {
    CHIEF
};

/* Embedded in its owner, and zero at first. */
struct crew_job {
    bool goes_first; /* in the queue */
    /* Who should run it, and then who does. Another takes it only rather than go idle. */
    size_t member;
    bool is_reserved; /* not even then */
    atomic_bool is_running;
    bool is_queued;
    struct list in_crew, in_member;
};

struct crew_duties {
    void (*begin)(void); /* on each new thread, whose signals are all blocked */
    void (*run)(struct crew_job *job);
    int signal; /* asks a member to end its job early */
};

/* Returns how many members there are, up to `size` and with the chief. */
size_t crew_start(size_t size, const struct crew_duties *duties);

void crew_offer(struct crew_job *job);

/* False if a member has taken it. */
bool crew_withdraw(struct crew_job *job);

/* A job that has been run, or NULL. */
struct crew_job *crew_collect(void);

/*
 * Runs a queued job that no other member is on its way to, unless there are some to collect.
 * Returns whether it ran one.
 */
bool crew_help(void);

/* Returns when there is one to collect or perhaps to help with, or after that many seconds. */
void crew_wait(double seconds);

/* For a job that is running, or has just been. */
void crew_interrupt(const struct crew_job *job);
double crew_cpu_time(const struct crew_job *job);

size_t crew_queued_count(void);

/* Members that have long had no job go to sleep, as another thread is about to need a core. */
void crew_free_idle_cores(void);

#endif
