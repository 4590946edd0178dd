/* Which algorithm a collective uses. Every rank of a team comes to the same choice. */
#ifndef ORRERY_MPI_COLL_SELECTION_H
#define ORRERY_MPI_COLL_SELECTION_H

#include "base/settings.h"
#include "mpi/coll/schedule.h"

/* Plans what the settings ask for. The task's team must be the communicator's whole group. */
void plan_selected(struct schedule *schedule, enum tunable_collective collective,
                   const struct task *task);

/* The same, for the default selector. */
void plan_as_by_default(struct schedule *schedule, enum tunable_collective collective,
                        const struct task *task);

/* MPICH's choice for any team, leaving out the algorithms that work in two levels. */
void plan_within_level(struct schedule *schedule, enum tunable_collective collective,
                       const struct task *task);

#endif
