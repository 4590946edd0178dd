/*
 * An Alltoall or an Allgather has P² messages, too many to time one by one in a large job. If its
 * blocks are equal, a few ranks of each host run a sample of its rounds instead, with messages that
 * each stand for many (model/network/bulk.h). The data goes straight from buffer to buffer.
 */
#ifndef ORRERY_MPI_COLL_AGGREGATE_AGGREGATE_H
#define ORRERY_MPI_COLL_AGGREGATE_AGGREGATE_H

#include "mpi/coll/aggregate/pattern.h"

/* As plan_phase() of `pattern.make_round`, which it is wherever that is cheap or safer. */
void plan_exchange(struct schedule *schedule, const struct task *task, struct pattern pattern);

#endif
