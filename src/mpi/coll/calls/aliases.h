/*
 * Whether a collective sends from the buffer that it receives into. The rules are MPICH's, which
 * compare addresses and do not look for every overlap: programs that run there must run here.
 */
#ifndef ORRERY_MPI_COLL_CALLS_ALIASES_H
#define ORRERY_MPI_COLL_CALLS_ALIASES_H

#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"

/* For arguments that are otherwise valid, and not in place. `task` is what they were read into. */
int check_aliases(const struct schedule *schedule, const struct collective *collective,
                  const struct coll_arguments *arguments, const struct task *task);

#endif
