#include "mpi/comm/topology.h"

#include "mpi/calls/topology.h"

#include <stdlib.h>

struct topology *topology_hold(struct topology *topology)
{
    if (topology)
        topology->references++;
    return topology;
}

static void release_topology(struct comm_part *part)
{
    struct topology *topology = CONTAINER_OF(part, struct topology, part);

    if (--topology->references > 0)
        return;
    if (topology->tidy)
        topology->tidy(topology);
    free(topology);
}

void topology_attach(struct comm *comm, struct topology *topology)
{
    topology->part.release = release_topology;
    topology->references = 1;
    comm->topology = topology;
}

void copy_what_fits(int *to, int room, const int *from, int count)
{
    for (int i = 0; i < room && i < count; i++)
        to[i] = from[i];
}

static int kind_of(const struct comm *comm)
{
    return comm->topology ? comm->topology->kind : MPI_UNDEFINED;
}

static int check_kind(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm,
                      int kind, const char *kind_name)
{
    int error = check_comm(self, name, handle, comm);

    if (!error && kind_of(*comm) != kind)
        return FAIL(self, MPI_ERR_TOPOLOGY, "%s has no %s topology", name, kind_name);
    return error;
}

int check_cartesian(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm)
{
    return check_kind(self, name, handle, comm, MPI_CART, "Cartesian");
}

int check_graph(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm)
{
    return check_kind(self, name, handle, comm, MPI_GRAPH, "graph");
}

int check_dist_graph(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm)
{
    return check_kind(self, name, handle, comm, MPI_DIST_GRAPH, "distributed graph");
}

int topology_neighbours(struct rank *self, struct comm *comm, struct neighbours *neighbours)
{
    if (!comm->topology)
        return FAIL(self, MPI_ERR_TOPOLOGY, "comm has no topology");
    *neighbours = comm->topology->neighbours;
    return MPI_SUCCESS;
}

int mpi_topo_test(struct rank *self, struct comm *comm, int *status)
{
    (void)self;
    *status = kind_of(comm);
    return MPI_SUCCESS;
}
