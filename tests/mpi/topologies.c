/*
 * Cartesian, graph and distributed graph topologies.
 * Ranks: 6 7 30
 */
#include "errors.h"

#define EXPECT_INTS(actual, ...)                                                                   \
    EXPECT(memcmp(actual, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__})) == 0)

static int topology_of(MPI_Comm comm)
{
    int kind = -1;

    MPI_Topo_test(comm, &kind);
    return kind;
}

static const int *dims_for(int nodes, int count, int fixed_second)
{
    static int dims[4];

    memset(dims, 0, sizeof dims);
    dims[1] = fixed_second;
    return MPI_Dims_create(nodes, count, dims) == MPI_SUCCESS ? dims : NULL;
}

static void balance_dimensions(void)
{
    EXPECT_INTS(dims_for(7, 2, 0), 7, 1);
    EXPECT_INTS(dims_for(6, 3, 3), 2, 3, 1);
    EXPECT_INTS(dims_for(72, 2, 0), 9, 8);
    EXPECT_INTS(dims_for(5040, 3, 0), 21, 16, 15);
    EXPECT_INTS(dims_for(1 << 18, 4, 0), 32, 32, 16, 16);
    EXPECT(dims_for(7, 3, 3) == NULL);
}

static void slice_grid(MPI_Comm grid)
{
    MPI_Comm column = MPI_COMM_NULL;
    int values[3];

    MPI_Cart_sub(grid, (int[]){1, 0}, &column);
    MPI_Cart_get(column, 1, &values[0], &values[1], &values[2]);
    EXPECT_INTS(values, 2, 0, rank / 3);
    MPI_Allgather(&rank, 1, MPI_INT, values, 1, MPI_INT, column);
    EXPECT_INTS(values, rank % 3, rank % 3 + 3);
    MPI_Comm_free(&column);
}

/* Two rows of three. Only the rows wrap around. */
static void use_grid(void)
{
    MPI_Comm original = MPI_COMM_NULL;
    MPI_Comm grid = MPI_COMM_NULL;
    int values[2];

    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 3}, (int[]){0, 1}, 0, &original);
    EXPECT((original == MPI_COMM_NULL) == (rank >= 6));
    if (original == MPI_COMM_NULL)
        return;
    MPI_Comm_dup(original, &grid);
    MPI_Comm_free(&original);
    EXPECT(topology_of(grid) == MPI_CART);
    MPI_Cart_coords(grid, 5, 2, values);
    EXPECT_INTS(values, 1, 2);
    MPI_Cart_rank(grid, (int[]){1, -5}, values);
    EXPECT_INTS(values, 4);
    MPI_Cart_shift(grid, 0, 1, &values[0], &values[1]);
    EXPECT_INTS(values, rank < 3 ? MPI_PROC_NULL : rank - 3, rank < 3 ? rank + 3 : MPI_PROC_NULL);
    MPI_Cart_shift(grid, 1, -4, &values[0], &values[1]);
    EXPECT_INTS(values, rank / 3 * 3 + (rank + 1) % 3, rank / 3 * 3 + (rank + 2) % 3);
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Cart_rank(grid, (int[]){2, 0}, values));
    EXPECT_ERROR(MPI_ERR_TOPOLOGY, MPI_Graphdims_get(grid, &values[0], &values[1]));
    slice_grid(grid);
    MPI_Comm_free(&grid);
}

static void use_graph(void)
{
    MPI_Comm graph = MPI_COMM_NULL;
    int ends[4];
    int edges[6];

    MPI_Graph_create(MPI_COMM_WORLD, 4, (int[]){2, 3, 4, 6}, (int[]){1, 3, 0, 3, 0, 2}, 0, &graph);
    EXPECT((graph == MPI_COMM_NULL) == (rank >= 4));
    if (graph == MPI_COMM_NULL)
        return;
    EXPECT(topology_of(graph) == MPI_GRAPH);
    MPI_Graphdims_get(graph, &ends[0], &ends[1]);
    EXPECT_INTS(ends, 4, 6);
    MPI_Graph_get(graph, 4, 6, ends, edges);
    EXPECT_INTS(ends, 2, 3, 4, 6);
    EXPECT_INTS(edges, 1, 3, 0, 3, 0, 2);
    MPI_Graph_neighbors_count(graph, 3, &edges[0]);
    MPI_Graph_neighbors(graph, 3, 2, &edges[1]);
    EXPECT_INTS(edges, 2, 0, 2);
    MPI_Comm_free(&graph);
}

/* Each rank has an edge to the next, whose weight is its source. Frees `ring`. */
static void expect_ring(MPI_Comm ring)
{
    int before = (rank + size - 1) % size;
    int values[4];

    EXPECT(topology_of(ring) == MPI_DIST_GRAPH);
    MPI_Dist_graph_neighbors_count(ring, &values[0], &values[1], &values[2]);
    EXPECT_INTS(values, 1, 1, 1);
    MPI_Dist_graph_neighbors(ring, 1, &values[0], &values[1], 1, &values[2], &values[3]);
    EXPECT_INTS(values, before, before, (rank + 1) % size, rank);
    MPI_Comm_free(&ring);
}

static void describe_rings(void)
{
    int before = (rank + size - 1) % size;
    int after = (rank + 1) % size;
    int far = (rank + 3) % size;
    int *counting = calloc(size + 1, sizeof *counting);
    int *ones = calloc(size, sizeof *ones);
    MPI_Comm ring = MPI_COMM_NULL;

    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &before, &before, 1, &after, &rank,
                                   MPI_INFO_NULL, 0, &ring);
    expect_ring(ring);
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &far, (int[]){1}, (int[]){(far + 1) % size}, &far,
                          MPI_INFO_NULL, 0, &ring);
    expect_ring(ring);
    for (int i = 0; i < size; i++) {
        counting[i] = i;
        ones[i] = 1;
    }
    MPI_Dist_graph_create(MPI_COMM_WORLD, rank == 2 ? size : 0, counting, ones, counting + 1,
                          rank == 2 ? counting : MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, 0, &ring);
    expect_ring(ring);
    free(counting);
    free(ones);
}

int main(void)
{
    MPI_Comm grid = MPI_COMM_NULL;

    join();
    let_errors_return();
    EXPECT(topology_of(MPI_COMM_WORLD) == MPI_UNDEFINED);
    EXPECT_ERROR(MPI_ERR_ARG,
                 MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){size, 2}, (int[]){0, 0}, 0, &grid));
    balance_dimensions();
    use_grid();
    use_graph();
    describe_rings();
    return MPI_Finalize();
}
