/* Which algorithm a collective uses. Every rank of a team comes to the same choice. */
#ifndef ORRERY_MPI_COLL_SELECT_SELECTION_H
#define ORRERY_MPI_COLL_SELECT_SELECTION_H

#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/choice.h"

/* Sets plan_selected(). Stops the job if a setting names an algorithm or a selector that we lack.
 */
void selection_start(void);

#endif
