/* How an algorithm leaves a step to whichever the settings choose for it. */
#ifndef ORRERY_MPI_COLL_CHOICE_H
#define ORRERY_MPI_COLL_CHOICE_H

#include "mpi/coll/schedule.h"
#include "settings/settings.h"

/* A choice is an enum tunable_collective, or one of these, which have no key of their own. */
enum {
    CHOICE_ALLTOALLW = TUNABLE_COLLECTIVES,
    CHOICE_EXSCAN,
    CHOICE_GATHERV,
    CHOICE_REDUCE_SCATTER_BLOCK,
    CHOICE_SCAN,
    CHOICE_SCATTERV,

    /* Inside other calls */
    CHOICE_CONTEXT,
    CHOICE_PLAIN_GATHER,
    CHOICE_PLAIN_SCATTER,

    /* On an intercommunicator, and within one of its groups */
    CHOICE_ALLGATHER_BETWEEN,
    CHOICE_ALLGATHERV_BETWEEN,
    CHOICE_ALLTOALL_BETWEEN,
    CHOICE_BARRIER_BETWEEN,
    CHOICE_GATHER_BETWEEN,
    CHOICE_SCATTER_BETWEEN,
    CHOICE_LOCAL_BCAST,
    CHOICE_LOCAL_REDUCE,
    CHOICES
};

/* Set by the selectors. The task's team must be a whole group of the communicator. */
extern void (*plan_selected)(struct schedule *schedule, int choice, const struct task *task);

algorithm bcast_as_selected, reduce_as_selected, scatter_as_selected;

#endif
