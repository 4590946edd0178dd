#include "model/node/latch.h"

struct latch_waiter {
    struct latch_waiter *next;
    struct thread *thread;
    bool is_listed;
};

void latch_lower(struct latch *latch)
{
    if (--latch->count > 0)
        return;
    for (; latch->waiters; latch->waiters = latch->waiters->next) {
        latch->waiters->is_listed = false;
        thread_resume(latch->waiters->thread);
    }
}

void latch_await(struct latch *latch, struct thread *self)
{
    struct latch_waiter waiter = {0};

    /* It may be raised again before the thread runs, and others may resume the thread too. */
    while (latch->count > 0) {
        if (!waiter.is_listed) {
            waiter = (struct latch_waiter){latch->waiters, thread_itself(self), .is_listed = true};
            latch->waiters = &waiter;
        }
        thread_suspend(self);
    }
}
