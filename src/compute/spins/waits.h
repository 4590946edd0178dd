/* Threads that are known to spin, and so wait until what their loops read has changed. */
#ifndef ORRERY_COMPUTE_SPINS_WAITS_H
#define ORRERY_COMPUTE_SPINS_WAITS_H

#include "compute/polling/footprint.h"
#include "compute/spins/traps.h"

/*
 * Between bursts: suspends until then, or until a signal. Returns false if the change was made at
 * some unknown point of another thread's burst.
 */
bool spin_wait(struct process *self, const struct footprint *turn);

/* Wakes all that wait, to look again once the running thread has passed that trap. */
void spin_waits_expect_store(struct process *self, struct trap *store);

/* Those that have news owe it to that store, which has only now been given its trap. */
void spin_waits_blame(struct process *self, struct trap *store);

bool spin_waits_exist(const struct process *self);

/* Whether one that has not been woken could go on. */
bool spin_waits_have_news(const struct process *self);

#endif
