/* An empty block is not sent, so no message can show that its other side is not empty. */
#ifndef ORRERY_CHECK_BALANCE_H
#define ORRERY_CHECK_BALANCE_H

#include "mpi/coll/calls/catalogue.h"

/*
 * A hash of each block with data that the rank sends, less one of each that it expects. The sum
 * over all members is 0 if they agree. For a call whose counts are each between two ranks.
 */
uint64_t balance_of_blocks(const struct comm *comm, const struct collective *collective,
                           const struct task *task);

#endif
