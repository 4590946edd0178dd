/*
 * Distributed graph topologies. MPI_Dist_graph_create sends each edge to both of its ends, and a
 * barrier tells each rank that no more are to come, as in Hoefler's sparse exchange (PPoPP 2010).
 */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/topology.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/comm/hints.h"
#include "mpi/comm/topology.h"
#include "mpi/construct/bridge.h"
#include "mpi/construct/create.h"

#include <limits.h>
#include <stdlib.h>

enum direction {
    INCOMING,
    OUTGOING,
    DIRECTIONS
};

struct adjacency {
    int count;
    int *ranks, *weights;
};

struct dist_graph {
    struct topology topology;
    bool is_weighted;
    struct adjacency sides[DIRECTIONS];
    int values[];
};

/* An edge, as one of its two ranks sees it. */
struct edge_end {
    int peer, weight;
    enum direction direction;
};

struct addressed_end {
    int rank, position;
    struct edge_end end;
};

struct parcel {
    int sender, count;
};

/* What is on its way to one rank. It stands in for probing. */
struct inbox {
    struct parcel *parcels;
    size_t count, capacity;
    int degrees[DIRECTIONS];
};

struct inbox_key {
    unsigned context;
    int rank;
};

static struct map inboxes;

static const struct dist_graph *graph_of(const struct comm *comm)
{
    return (const struct dist_graph *)comm->topology;
}

/* Its sides have that room, and are empty. */
static struct dist_graph *attach_graph(struct comm *comm, int indegree, int outdegree,
                                       bool is_weighted)
{
    size_t degree = (size_t)indegree + (size_t)outdegree;
    struct dist_graph *graph = allocate(1, sizeof *graph + 2 * degree * sizeof(int));
    int *ranks = graph->values;
    int *weights = ranks + degree;

    *graph = (struct dist_graph){
        {.kind = MPI_DIST_GRAPH, .neighbours = {indegree, outdegree, ranks, ranks + indegree}},
        is_weighted,
        {{0, ranks, weights}, {0, ranks + indegree, weights + indegree}}};
    topology_attach(comm, &graph->topology);
    return graph;
}

static void add_end(struct dist_graph *graph, struct edge_end end)
{
    struct adjacency *side = &graph->sides[end.direction];

    side->ranks[side->count] = end.peer;
    side->weights[side->count++] = end.weight;
}

static int weight_at(const int *weights, int position)
{
    return weights == MPI_UNWEIGHTED ? 1 : weights[position];
}

static int check_weight_array(struct rank *self, const char *name, const int *weights, int count)
{
    if (weights == MPI_WEIGHTS_EMPTY && count > 0)
        return FAIL(self, MPI_ERR_ARG, "%s is MPI_WEIGHTS_EMPTY, but there are %d edges", name,
                    count);
    return check_array(self, name, weights, count);
}

static int check_edges(struct rank *self, const struct comm *comm, const char *ranks_name,
                       const int *ranks, const char *weights_name, const int *weights, int count)
{
    int error = check_ranks(self, ranks_name, ranks, count, comm->size);

    if (!error)
        error = check_weight_array(self, weights_name, weights, count);
    for (int i = 0; i < count && !error; i++) {
        if (weight_at(weights, i) < 0)
            error = FAIL(self, MPI_ERR_ARG, "%s[%d] is negative (%d)", weights_name, i, weights[i]);
    }
    return error;
}

int mpi_dist_graph_create_adjacent(struct rank *self, struct comm *comm_old, int indegree,
                                   const int sources[], const int *sourceweights, int outdegree,
                                   const int destinations[], const int *destweights,
                                   struct info *info, int reorder, MPI_Comm *comm_dist_graph)
{
    bool is_weighted = sourceweights != MPI_UNWEIGHTED && destweights != MPI_UNWEIGHTED;
    int error =
        check_edges(self, comm_old, "sources", sources, "sourceweights", sourceweights, indegree);

    (void)reorder;
    if (!error)
        error = check_edges(self, comm_old, "destinations", destinations, "destweights",
                            destweights, outdegree);
    if (error)
        return error;

    struct comm *comm = comm_duplicate(self, comm_old);
    struct dist_graph *graph = attach_graph(comm, indegree, outdegree, is_weighted);
    for (int i = 0; i < indegree; i++)
        add_end(graph, (struct edge_end){sources[i], weight_at(sourceweights, i), INCOMING});
    for (int i = 0; i < outdegree; i++)
        add_end(graph, (struct edge_end){destinations[i], weight_at(destweights, i), OUTGOING});
    comm_take_hints(comm, info);
    *comm_dist_graph = comm_publish(comm);
    return MPI_SUCCESS;
}

static int compare_addresses(const void *left, const void *right)
{
    const struct addressed_end *first = left;
    const struct addressed_end *second = right;

    return first->rank != second->rank ? first->rank - second->rank
                                       : first->position - second->position;
}

static int compare_parcels(const void *left, const void *right)
{
    return ((const struct parcel *)left)->sender - ((const struct parcel *)right)->sender;
}

static void send_parcel(struct rank *self, const struct comm *comm, int rank,
                        const struct edge_end *ends, int count)
{
    const struct inbox_key key = {comm->context, rank};
    const struct bridge bridge = bridge_over(comm, rank, TAG_EDGES);
    void **slot = map_slot(&inboxes, &key, sizeof key);

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct inbox));

    struct inbox *inbox = *slot;
    inbox->parcels =
        make_room(inbox->parcels, inbox->count, &inbox->capacity, sizeof *inbox->parcels);
    inbox->parcels[inbox->count++] = (struct parcel){comm->rank, count};
    for (int i = 0; i < count; i++)
        inbox->degrees[ends[i].direction]++;
    bridge_send(self, &bridge, ends, (size_t)count * sizeof *ends);
}

static void send_ends(struct rank *self, const struct comm *comm, struct addressed_end *ends,
                      int count)
{
    struct edge_end *parcel = allocate((size_t)count, sizeof *parcel);
    int filled = 0;

    qsort(ends, (size_t)count, sizeof *ends, compare_addresses);
    for (int i = 0; i < count; i++) {
        parcel[filled++] = ends[i].end;
        if (i + 1 == count || ends[i + 1].rank != ends[i].rank) {
            send_parcel(self, comm, ends[i].rank, parcel, filled);
            filled = 0;
        }
    }
    free(parcel);
}

/* In the order of the senders, so that the order of neighbours does not depend on timing. */
static void receive_ends(struct rank *self, struct comm *comm, bool is_weighted)
{
    const struct inbox_key key = {comm->context, comm->rank};
    struct inbox *inbox = map_remove(&inboxes, &key, sizeof key);

    if (!inbox) {
        attach_graph(comm, 0, 0, is_weighted);
        return;
    }

    struct dist_graph *graph =
        attach_graph(comm, inbox->degrees[INCOMING], inbox->degrees[OUTGOING], is_weighted);
    qsort(inbox->parcels, inbox->count, sizeof *inbox->parcels, compare_parcels);
    for (const struct parcel *next = inbox->parcels; next < inbox->parcels + inbox->count; next++) {
        const struct bridge bridge = bridge_over(comm, next->sender, TAG_EDGES);
        struct edge_end *ends = allocate((size_t)next->count, sizeof *ends);

        bridge_receive(self, &bridge, ends, (size_t)next->count * sizeof *ends);
        for (int i = 0; i < next->count; i++)
            add_end(graph, ends[i]);
        free(ends);
    }
    free(inbox->parcels);
    free(inbox);
}

static int count_edges(struct rank *self, int n, const int degrees[], int *count)
{
    for (int i = 0; i < n; i++) {
        if (degrees[i] < 0)
            return FAIL(self, MPI_ERR_ARG, "degrees[%d] is negative (%d)", i, degrees[i]);
        if (degrees[i] > INT_MAX / DIRECTIONS - *count)
            return FAIL(self, MPI_ERR_ARG, "degrees adds up to more than %d", INT_MAX / DIRECTIONS);
        *count += degrees[i];
    }
    return MPI_SUCCESS;
}

int mpi_dist_graph_create(struct rank *self, struct comm *comm_old, int n, const int sources[],
                          const int degrees[], const int *destinations, const int *weights,
                          struct info *info, int reorder, MPI_Comm *comm_dist_graph)
{
    int edge_count = 0;
    int error = check_ranks(self, "sources", sources, n, comm_old->size);

    (void)reorder;
    if (!error)
        error = count_edges(self, n, degrees, &edge_count);
    if (!error)
        error = check_edges(self, comm_old, "destinations", destinations, "weights", weights,
                            edge_count);
    if (error)
        return error;

    struct comm *comm = comm_duplicate(self, comm_old);
    struct addressed_end *ends = allocate((size_t)edge_count * DIRECTIONS, sizeof *ends);
    int end_count = 0;
    for (int i = 0, edge = 0; i < n; i++) {
        for (int last = edge + degrees[i]; edge < last; edge++) {
            int from = sources[i];
            int to = destinations[edge];
            int weight = weight_at(weights, edge);

            ends[end_count++] = (struct addressed_end){from, edge, {to, weight, OUTGOING}};
            ends[end_count++] = (struct addressed_end){to, edge, {from, weight, INCOMING}};
        }
    }
    send_ends(self, comm, ends, end_count);
    free(ends);
    coll_synchronize(self, comm);
    receive_ends(self, comm, weights != MPI_UNWEIGHTED);
    comm_take_hints(comm, info);
    *comm_dist_graph = comm_publish(comm);
    return MPI_SUCCESS;
}

int mpi_dist_graph_neighbors_count(struct rank *self, struct comm *comm, int *indegree,
                                   int *outdegree, int *weighted)
{
    const struct dist_graph *graph = graph_of(comm);

    (void)self;
    *indegree = graph->sides[INCOMING].count;
    *outdegree = graph->sides[OUTGOING].count;
    *weighted = graph->is_weighted;
    return MPI_SUCCESS;
}

static int list_side(struct rank *self, const struct dist_graph *graph, enum direction direction,
                     int room, int *ranks, int *weights)
{
    const struct adjacency *side = &graph->sides[direction];
    const char *name = direction == INCOMING ? "sourceweights" : "destweights";

    copy_what_fits(ranks, room, side->ranks, side->count);
    if (!graph->is_weighted || weights == MPI_UNWEIGHTED)
        return MPI_SUCCESS;

    int error = check_weight_array(self, name, weights, room < side->count ? room : side->count);
    if (!error)
        copy_what_fits(weights, room, side->weights, side->count);
    return error;
}

int mpi_dist_graph_neighbors(struct rank *self, struct comm *comm, int maxindegree, int sources[],
                             int *sourceweights, int maxoutdegree, int destinations[],
                             int *destweights)
{
    int error = list_side(self, graph_of(comm), INCOMING, maxindegree, sources, sourceweights);

    if (!error)
        error = list_side(self, graph_of(comm), OUTGOING, maxoutdegree, destinations, destweights);
    return error;
}
