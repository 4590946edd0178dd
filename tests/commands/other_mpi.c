/* Stands in for another MPI's library. A program that starts with it has missed ours. */
#include <mpi.h>

int MPI_Init(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    __builtin_trap();
}
