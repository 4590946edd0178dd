/* Virtual topologies. */
#ifndef ORRERY_MPI_COMM_TOPOLOGY_H
#define ORRERY_MPI_COMM_TOPOLOGY_H

#include "mpi/comm/comm.h"

/* In the order that neighbourhood collectives use. Entries may be MPI_PROC_NULL. */
struct neighbours {
    int source_count, destination_count;
    const int *sources, *destinations; /* they live as long as the communicator */
    bool is_cartesian;
};

/* MPI_ERR_TOPOLOGY if the communicator has none. */
int topology_neighbours(struct rank *self, struct comm *comm, struct neighbours *neighbours);

#endif
