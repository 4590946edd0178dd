/* The records of a process's threads, for the files that make them run and wait. */
#ifndef ORRERY_PROCESS_THREADS_ROSTER_H
#define ORRERY_PROCESS_THREADS_ROSTER_H

#include "base/heap.h"
#include "process/libc_state.h"
#include "process/threads/pthreads.h"

#include <fenv.h>

/* What `struct process` says of a thread, kept here while another has the name. */
struct own_fields {
    struct stack stack;
    double clock, flops_done, seconds_slept;
    struct looking *looking;
    const struct stuck *stuck;
    uint16_t open_samples;
    bool in_program, has_slept, is_studied, is_call_harmless, is_napping;
};

enum {
    REMEMBERED_STATES = 8
};

/* What the thread has done since it last called us. See compute/slices.h. */
struct stretch_of_work {
    double seconds; /* of this machine */
    uint64_t states[REMEMBERED_STATES];
    unsigned ticks, repeats;
    /* Its latest to a loop that has a trap. See compute/spins/spins.h. */
    struct loop_visit {
        uint64_t state;
        double seconds; /* of its burst until then */
    } visit;
};

struct program_thread {
    struct thread thread; /* unused for the main one, which is the process's */
    struct roster *roster;
    struct list in_roster;
    struct own_fields fields;
    void *part; /* the listener's */
    struct binding binding;

    /* See lives.h */
    struct carrier *carrier;
    void (*live)(struct program_thread *self);
    void *(*body)(void *);
    void *argument, *result;
    fenv_t float_modes;
    sigset_t mask, signals_sent;
    bool is_exiting;             /* it ends the process */
    bool is_cancelled, has_news; /* which is that, or a signal */
    struct exit_handler *exit_handlers;
    struct trampoline *trampolines;

    /* See turns.h */
    struct heap_node in_line;
    struct thread_wait *wait;
    bool is_aside;
    double called_at, debt;
    double waited_flops; /* in its `flops_done`, but no CPU time */
    unsigned held_streams[2];

    /* See watchers.h */
    double idle_since, alerted_at;
    bool is_idle; /* nothing that it has done since then has ended a burst */

    struct stretch_of_work stretch;
};

struct roster {
    struct process *process;
    struct program_thread main;
    struct list threads;
    size_t count;
    unsigned made_count;
    double ended_flops;
    struct cores *cores;
    bool is_ending, has_team, has_spun;

    /* See turns.h */
    struct heap line;
    struct event turn;
    struct list waits;
    size_t aside_count, dormant_count;
    unsigned leads;

    /* See watchers.h */
    struct list watches;
    double probes_owed;
    double latest_watch; /* the date at which it began */
};

/* These two are for a process that `has_threads`. */
static inline struct roster *roster_of(const struct process *process)
{
    return process->libc->pthreads;
}

static inline struct program_thread *thread_with_name(const struct process *process)
{
    struct thread *borrower = process->thread.borrower;

    return borrower ? CONTAINER_OF(borrower, struct program_thread, thread)
                    : &roster_of(process)->main;
}

static inline bool thread_is_main(const struct program_thread *thread)
{
    return thread == &thread->roster->main;
}

/* What the engine knows it as. */
static inline struct thread *thread_in_engine(struct program_thread *thread)
{
    return thread_is_main(thread) ? &thread->roster->process->thread : &thread->thread;
}

/* Made if need be. */
struct roster *threads_open_roster(struct process *process);

void thread_enrol(struct roster *roster, struct program_thread *thread);

/* Returns the thread that had it. */
struct program_thread *thread_take_name(struct program_thread *thread);

/* A living thread of the resident process, or NULL. */
struct program_thread *thread_find(pthread_t handle);

#endif
