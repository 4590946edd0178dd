/*
 * Another order of wildcard matches. Messages are only delayed, and those of one sender stay in
 * order, so a real network could do the same. Nothing here suspends.
 */
#ifndef ORRERY_CHECK_STRICT_ORDER_H
#define ORRERY_CHECK_STRICT_ORDER_H

#include "mpi/p2p/transfer.h"

/* For struct inspector. */
bool order_withholds(struct message *message);
void order_prepare_search(struct rank *rank, const struct envelope *pattern, bool will_wait);
void order_release(struct message *message);

/* Once the engine has stopped: puts what was withheld in the ranks' queues. */
void order_release_all(void);

/* For a deadlock: says which choices were made last. */
void order_explain(void);

#endif
