/*
 * User-level threads. Each has its own clock, which may run ahead of the engine's. A thread runs
 * until it suspends itself, and errno and the floating-point modes are its own.
 */
#ifndef ORRERY_ENGINE_THREAD_H
#define ORRERY_ENGINE_THREAD_H

#include "engine/context.h"
#include "engine/engine.h"

#include <stddef.h>

enum thread_state {
    THREAD_NEW,
    THREAD_READY,
    THREAD_RUNNING,
    THREAD_SUSPENDED,
    THREAD_AWAY, /* its context is for another kernel thread to run */
    THREAD_ENDED
};

struct thread_kind {
    void (*body)(struct thread *self);
    /* Called on the engine's stack, each time that the thread is about to run. */
    void (*prepare)(struct thread *thread);
    /* If not NULL, called there each time that it has stopped running. */
    void (*set_aside)(void);
};

struct thread {
    double clock;
    enum thread_state state;
    const struct thread_kind *kind;
    struct thread *borrower; /* which runs under this one's name, with its clock here; or NULL */
    struct event alarm;
    struct context context;
};

/* NULL while the engine fires events. */
extern struct thread *thread_running;

/* Set once there are so many that it pays to ask the cache for things ahead of their use. */
extern bool threads_outgrow_cache;

/* What to give to thread_resume() later, for a caller that is about to suspend as `self`. */
static inline struct thread *thread_itself(struct thread *self)
{
    return UNLIKELY(self->borrower) ? self->borrower : self;
}

/* Gives the name back, suspends the borrower, and takes the name again. */
extern void (*thread_suspend_borrower)(struct thread *lender);

/* The thread first runs at `date`, on a stack from stacks_reserve(). */
void thread_start(struct thread *thread, const struct thread_kind *kind, struct stack stack,
                  double date);

/* Suspends until thread_resume(). The clock is then at least the engine's. */
void thread_suspend(struct thread *self);
void thread_resume(struct thread *thread);

/* Suspends until the engine reaches the thread's clock, if it has not: do this before looking at
 * anything that another thread may change. */
void thread_catch_up(struct thread *self);

/* Suspends until `date`, which may be infinite, or until thread_resume() if that comes first. */
void thread_nap(struct thread *self, double date);

_Noreturn void thread_exit(struct thread *self);

/* For the engine. Runs threads, and calls `advance` whenever none is ready, until that is false. */
void threads_run(bool (*advance)(void));
bool threads_are_ready(void);

#endif
