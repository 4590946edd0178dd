/* A pipeline of collectives: while one stage works on a segment, the next has the one before. */
#ifndef ORRERY_MPI_COLL_ALGORITHMS_STAGES_H
#define ORRERY_MPI_COLL_ALGORITHMS_STAGES_H

#include "mpi/coll/algorithms/algorithms.h"

/* The stages of one lane take turns, and the lanes run at once. */
enum lane {
    LANE_IN_NODE,
    LANE_INWARDS,
    LANE_OUTWARDS,
    LANES
};

struct stage {
    enum lane lane;
    algorithm *plan;       /* NULL if the rank has no part in this stage */
    algorithm *plan_first; /* if not NULL, for the first segment */
    struct task task;      /* with whole buffers, either of which may be absent */
};

/* For a blocking call. The buffers have `total` elements, which is more than none. */
void plan_stages(struct schedule *schedule, const struct stage *stages, int count, MPI_Count total,
                 MPI_Count segment);

#endif
