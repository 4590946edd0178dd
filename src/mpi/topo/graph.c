/* Graph topologies. Every rank describes the whole graph, and they all share one copy. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/topology.h"
#include "mpi/comm/topology.h"
#include "mpi/construct/create.h"

#include <stdlib.h>

struct graph {
    long references;
    unsigned context; /* of the communicator that it was made for */
    int node_count, edge_count;
    int *ends, *edges;
};

struct graph_topology {
    struct topology topology;
    struct graph *graph;
};

/* By context. */
static struct map graphs;

static const struct graph *graph_of(const struct comm *comm)
{
    return ((const struct graph_topology *)comm->topology)->graph;
}

static int count_edges(int nnodes, const int indx[])
{
    return nnodes > 0 ? indx[nnodes - 1] : 0;
}

static struct neighbours neighbours_of(const struct graph *graph, int node)
{
    int first = count_edges(node, graph->ends);
    int count = graph->ends[node] - first;

    return (struct neighbours){count, count, graph->edges + first, graph->edges + first, false};
}

static struct graph *share_graph(unsigned context, int nnodes, const int indx[], const int *edges)
{
    void **slot = map_slot(&graphs, &context, sizeof context);
    struct graph *graph = *slot;

    if (!graph) {
        int edge_count = count_edges(nnodes, indx);
        int *ends = allocate((size_t)nnodes + (size_t)edge_count, sizeof *ends);

        *slot = graph = allocate(1, sizeof *graph);
        *graph = (struct graph){0, context, nnodes, edge_count, ends, ends + nnodes};
        copy_what_fits(graph->ends, nnodes, indx, nnodes);
        copy_what_fits(graph->edges, edge_count, edges, edge_count);
    }
    graph->references++;
    return graph;
}

static void release_graph(struct topology *topology)
{
    struct graph *graph = ((struct graph_topology *)topology)->graph;

    if (--graph->references > 0)
        return;
    map_remove(&graphs, &graph->context, sizeof graph->context);
    free(graph->ends);
    free(graph);
}

static int check_description(struct rank *self, const struct comm *comm, int nnodes,
                             const int indx[], const int *edges)
{
    if (nnodes > comm->size)
        return FAIL(self, MPI_ERR_ARG, "nnodes is %d, but there are only %d ranks", nnodes,
                    comm->size);
    for (int i = 0; i < nnodes; i++) {
        if (indx[i] < count_edges(i, indx))
            return FAIL(self, MPI_ERR_ARG, "indx[%d] is %d, but must be %d at least", i, indx[i],
                        count_edges(i, indx));
    }
    return check_ranks(self, "edges", edges, count_edges(nnodes, indx), nnodes);
}

int mpi_graph_create(struct rank *self, struct comm *comm_old, int nnodes, const int indx[],
                     const int *edges, int reorder, MPI_Comm *comm_graph)
{
    int error = check_description(self, comm_old, nnodes, indx, edges);

    (void)reorder;
    if (error)
        return error;

    struct comm *comm = comm_form_of_first(self, comm_old, nnodes);
    if (comm) {
        struct graph *graph = share_graph(comm->context, nnodes, indx, edges);
        struct graph_topology *own = allocate(1, sizeof *own);

        *own = (struct graph_topology){{.kind = MPI_GRAPH,
                                        .neighbours = neighbours_of(graph, comm->rank),
                                        .tidy = release_graph},
                                       graph};
        topology_attach(comm, &own->topology);
    }
    *comm_graph = comm_publish(comm);
    return MPI_SUCCESS;
}

int mpi_graph_map(struct rank *self, struct comm *comm, int nnodes, const int indx[],
                  const int *edges, int *newrank)
{
    int error = check_description(self, comm, nnodes, indx, edges);

    if (!error)
        *newrank = comm->rank < nnodes ? comm->rank : MPI_UNDEFINED;
    return error;
}

int mpi_graphdims_get(struct rank *self, struct comm *comm, int *nnodes, int *nedges)
{
    (void)self;
    *nnodes = graph_of(comm)->node_count;
    *nedges = graph_of(comm)->edge_count;
    return MPI_SUCCESS;
}

int mpi_graph_get(struct rank *self, struct comm *comm, int maxindex, int maxedges, int indx[],
                  int edges[])
{
    const struct graph *graph = graph_of(comm);

    (void)self;
    copy_what_fits(indx, maxindex, graph->ends, graph->node_count);
    copy_what_fits(edges, maxedges, graph->edges, graph->edge_count);
    return MPI_SUCCESS;
}

int mpi_graph_neighbors_count(struct rank *self, struct comm *comm, int rank, int *nneighbors)
{
    int error = check_rank(self, MPI_ERR_RANK, "rank", rank, comm->size);

    if (!error)
        *nneighbors = neighbours_of(graph_of(comm), rank).source_count;
    return error;
}

int mpi_graph_neighbors(struct rank *self, struct comm *comm, int rank, int maxneighbors,
                        int neighbors[])
{
    int error = check_rank(self, MPI_ERR_RANK, "rank", rank, comm->size);

    if (error)
        return error;

    const struct neighbours found = neighbours_of(graph_of(comm), rank);
    copy_what_fits(neighbors, maxneighbors, found.sources, found.source_count);
    return MPI_SUCCESS;
}
