/* bursts COUNT STEPS: the ranks take turns at COUNT bursts of arithmetic, of STEPS steps each. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Each step waits for the one before, and touches no memory. */
static double work(double state, long steps)
{
    for (long i = 0; i < steps; i++)
        state = 3.7 / (state + 0.3);
    return state;
}

int main(int argc, char **argv)
{
    double state = 1;
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc != 3)
        MPI_Abort(MPI_COMM_WORLD, 2);

    long count = atol(argv[1]);
    long steps = atol(argv[2]);
    for (long i = 0; i < count; i++) {
        int busy_rank = (int)(i % ranks);
        if (rank == busy_rank)
            state = work(state, steps);
        MPI_Bcast(&state, 1, MPI_DOUBLE, busy_rank, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%g\n", state);
    return MPI_Finalize();
}
