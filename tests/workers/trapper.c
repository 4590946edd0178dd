/*
 * trapper [overflow]: traps floating-point exceptions, and raises none unless told. Long bursts are
 * followed by many empty ones, over which the simulator's running means fade.
 */
#include <fenv.h>
#include <float.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONG_TURNS = 40,
    LONG_WORK = 1000000,
    TURNS = 100000
};

static volatile long sink;

/* The operator is ours, so it does not trap. The program's own overflow still does. */
static void overflow(void)
{
    volatile double huge = DBL_MAX;
    double sum = huge;

    MPI_Reduce_local(&(double){huge}, &sum, 1, MPI_DOUBLE, MPI_SUM);
    printf("the sum is %g\n", sum);
    fflush(stdout);
    huge *= 2; /* own overflow */
}

int main(int argc, char **argv)
{
    int sum = 0;

    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    if (system("true") != 0) /* NOLINT(cert-env33-c): a child, at the date 0 */
        return EXIT_FAILURE;
    MPI_Init(&argc, &argv);
    if (argc > 1)
        overflow();
    for (int turn = 0; turn < TURNS; turn++) {
        for (long i = 0; turn < LONG_TURNS && i < LONG_WORK; i++)
            sink = i;
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) ? EXIT_FAILURE : EXIT_SUCCESS;
}
