/*
 * Only the copies that MPICH makes take time: here 1 us a byte, on a network that takes none.
 * Ranks: 8
 * Options: --map-by node --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0
 *   --cfg=network/model:ideal --cfg=orrery/copy-bandwidth:1MBps
 * Not portable: it checks simulated times.
 */
#include "../mpi/times.h"

enum {
    RANKS = 8,
    BLOCK = 100000
};

static char own[BLOCK], all[RANKS * BLOCK];
static int counts[RANKS], places[RANKS];

/* Of the slowest rank. */
static void expect_copies(int blocks)
{
    double time = MPI_Wtime() - origin;

    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    EXPECT(fabs(time * 1e6 / BLOCK - blocks) < 0.01);
    line_up();
}

int main(void)
{
    join();
    for (int i = 0; i < RANKS; i++) {
        counts[i] = BLOCK;
        places[i] = i * BLOCK;
    }
    line_up();
    MPI_Bcast(all, RANKS * BLOCK, MPI_BYTE, 3, MPI_COMM_WORLD);
    expect_copies(0);
    MPI_Gather(own, BLOCK, MPI_BYTE, all, BLOCK, MPI_BYTE, 0, MPI_COMM_WORLD);
    expect_copies(1);
    MPI_Gather(own, BLOCK, MPI_BYTE, all, BLOCK, MPI_BYTE, 3, MPI_COMM_WORLD);
    expect_copies(1);
    MPI_Allgatherv(own, BLOCK, MPI_BYTE, all, counts, places, MPI_BYTE, MPI_COMM_WORLD);
    expect_copies(1);
    return MPI_Finalize();
}
