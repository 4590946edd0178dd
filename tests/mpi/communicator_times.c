/*
 * What making a communicator costs, in microseconds. The figures are SimGrid 3.32's.
 * Ranks: 4
 * Options: --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 --map-by node
 *   --cfg=orrery/like:simgrid
 * Not portable: it checks simulated times.
 */
#include "times.h"

/* SimGrid's figures are for ranks 0, 1 and 3. */
static void expect_times(double first, double second, double last)
{
    if (rank != 2)
        EXPECT_TIME(rank == 0 ? first : rank == 1 ? second : last);
    line_up();
}

int main(void)
{
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group rest = MPI_GROUP_NULL;

    join();
    line_up();
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    expect_times(0, 201.9596, 403.6728);
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &comm);
    expect_times(202.3536, 606.6668, 808.3801);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comm);
    expect_times(606.4205, 606.4205, 404.7072);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 3 ? 1 : MPI_UNDEFINED, -rank, &comm);
    expect_times(202.3536, 606.1250, 0);

    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 2}, (int[]){0, 0}, 0, &grid);
    expect_times(0, 201.9596, 403.6728);
    MPI_Cart_sub(grid, (int[]){0, 1}, &comm);
    expect_times(202.3536, 606.4205, 606.4205);

    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_excl(all, 1, (int[]){0}, &rest);
    MPI_Comm_create(MPI_COMM_WORLD, rest, &comm);
    expect_times(0, 0, 201.9596);
    return MPI_Finalize();
}
