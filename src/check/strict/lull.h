/* Putting a choice off until all ranks have gone as far as they can without it. */
#ifndef ORRERY_CHECK_STRICT_LULL_H
#define ORRERY_CHECK_STRICT_LULL_H

#include "mpi/core/rank.h"

/* Embedded in its owner. Zero is one that does not wait. */
struct lull_waiter {
    struct list in_line;
    void (*fire)(struct lull_waiter *waiter); /* NULL unless it waits */
};

/* `fire` is called from an event. Does nothing to one that waits already. */
void lull_schedule(struct lull_waiter *waiter, void (*fire)(struct lull_waiter *waiter));

/* Suspends. */
void lull_await(struct rank *self);

#endif
