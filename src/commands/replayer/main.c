/* The program that smpirun -replay starts. The library runs the trace in place of this main(). */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    fputs("Run this with smpirun -replay TRACE\n", stderr);
    return MPI_Abort(MPI_COMM_WORLD, 1);
}
