/* From a collective's arguments, as the program gave them, to its schedule. */
#ifndef ORRERY_MPI_COLL_CALLS_COLLECTIVE_H
#define ORRERY_MPI_COLL_CALLS_COLLECTIVE_H

#include "mpi/core/types.h"

/* Unchecked. A collective fills the fields that it has. */
struct coll_side {
    const void *address;
    MPI_Count count;
    MPI_Datatype type;
    struct counts counts, displacements;
    const MPI_Datatype *types;
};

/* A reduction's count and datatype are in `recv`. */
struct coll_arguments {
    struct coll_side send, recv;
    MPI_Op op;
    int root;
    bool was_in_place; /* for a replay, which has two buffers where the run had one */
};

enum coll_mode {
    COLL_BLOCKING,
    COLL_NONBLOCKING,
    COLL_PERSISTENT
};

int coll_call(struct rank *self, struct comm *comm, const struct collective *collective,
              const struct coll_arguments *arguments, enum coll_mode mode, MPI_Request *request);

struct schedule;
struct task;

/* Is shown a schedule before it starts, and may make it fail. `root` is as the program gave it. */
typedef void planned_function(struct schedule *schedule, const struct collective *collective,
                              enum coll_mode mode, int root, const struct task *task);
extern planned_function *coll_on_planned;

#endif
