/* The rounds of a squad's leader, whose messages each stand for many. */
#ifndef ORRERY_MPI_COLL_AGGREGATE_BULK_ROUNDS_H
#define ORRERY_MPI_COLL_AGGREGATE_BULK_ROUNDS_H

#include "mpi/coll/aggregate/outline.h"

/* Set `rounds_to_skip` to those that were run message by message, and zero the rest. */
struct bulk_progress {
    double rounds_to_skip;
    int next;
    double to_unpack; /* blocks that the latest round has received */
};

/* As a round_function. It makes no round for a rank that does not lead. */
bool bulk_round(struct schedule *schedule, const struct task *task, const struct outline *outline,
                struct bulk_progress *progress);

#endif
