/*
 * Enough ranks that a cost in proportion to their number, in each of them, would show.
 * Ranks: 4 4096
 * Options: --cfg=smpi/simulate-computation:no
 */
#include "../ranks/expect.h"

static void expect_place(MPI_Comm comm, int wanted_rank, int wanted_size)
{
    int value = -1;

    MPI_Comm_rank(comm, &value);
    EXPECT(value == wanted_rank);
    MPI_Comm_size(comm, &value);
    EXPECT(value == wanted_size);
}

static void leave_self_out(MPI_Comm comm)
{
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group others = MPI_GROUP_NULL;
    int own = -1;

    MPI_Comm_group(comm, &all);
    MPI_Group_excl(all, 1, &rank, &others);
    MPI_Group_rank(others, &own);
    EXPECT(own == MPI_UNDEFINED);
}

int main(void)
{
    int dims[2] = {0, 0};
    int degrees[3];
    MPI_Comm copy = MPI_COMM_NULL;
    MPI_Comm shuffled = MPI_COMM_NULL;
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Comm row = MPI_COMM_NULL;
    MPI_Comm ring = MPI_COMM_NULL;

    join();
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    leave_self_out(copy);

    /* A permutation with no long runs, if the size is a power of two. */
    int place = rank ^ (rank >> 1);
    MPI_Comm_split(copy, 0, place, &shuffled);
    expect_place(shuffled, place, size);

    MPI_Dims_create(size, 2, dims);
    MPI_Cart_create(shuffled, 2, dims, (int[]){1, 1}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    expect_place(row, place % dims[1], dims[1]);

    MPI_Dist_graph_create(copy, 1, &rank, (int[]){1}, (int[]){(rank + 1) % size}, (int[]){1},
                          MPI_INFO_NULL, 0, &ring);
    MPI_Dist_graph_neighbors_count(ring, &degrees[0], &degrees[1], &degrees[2]);
    EXPECT(degrees[0] == 1 && degrees[1] == 1);
    return MPI_Finalize();
}
