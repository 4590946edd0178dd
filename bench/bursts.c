/* bursts COUNT STEPS: the ranks take turns at COUNT bursts of arithmetic, of STEPS steps each. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Each step needs the one before, so a core's speed at this varies little with its neighbours. */
static uint64_t work(uint64_t state, long steps)
{
    for (long i = 0; i < steps; i++)
        state = (state ^ state >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return state;
}

int main(int argc, char **argv)
{
    uint64_t state = 1;
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc != 3)
        MPI_Abort(MPI_COMM_WORLD, 2);

    long count = atol(argv[1]);
    long steps = atol(argv[2]);
    for (long i = 0; i < count; i++) {
        int worker = (int)(i % ranks);
        if (rank == worker)
            state = work(state, steps);
        MPI_Bcast(&state, 1, MPI_UINT64_T, worker, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%llx\n", (unsigned long long)state);
    return MPI_Finalize();
}
