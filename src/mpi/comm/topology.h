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

/* One rank's. Each kind embeds it at the start of a block from allocate(). It never changes. */
struct topology {
    struct comm_part part;
    int kind; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH */
    long references;
    struct neighbours neighbours;
    void (*tidy)(struct topology *topology); /* may be NULL */
};

/* Gives the communicator a new topology, with its first reference. */
void topology_attach(struct comm *comm, struct topology *topology);

/* Accepts NULL. */
struct topology *topology_hold(struct topology *topology);

/* Fills a result that has `room` for fewer values, or more. */
void copy_what_fits(int *to, int room, const int *from, int count);

int check_cartesian(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm);
int check_graph(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm);
int check_dist_graph(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm);

/* MPI_ERR_TOPOLOGY if the communicator has none. */
int topology_neighbours(struct rank *self, struct comm *comm, struct neighbours *neighbours);

#endif
