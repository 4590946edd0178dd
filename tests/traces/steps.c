/* The work is in main(), and every call between two turns of it is in exchange(). */
#include <mpi.h>

static __attribute__((noinline)) int exchange(void)
{
    return MPI_Barrier(MPI_COMM_WORLD) != MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    int failures = 0;

    MPI_Init(&argc, &argv);
    for (int step = 0; step < 100; step++) {
        smpi_execute_flops(1e9);
        failures += exchange();
    }
    MPI_Finalize();
    return failures;
}
