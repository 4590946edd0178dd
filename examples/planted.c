/*
 * planted [STEPS [even]]: a ring of ranks with two faults to find.
 *
 * Rank 5 has three times the cells of the others, and planted.xml joins its two racks by a slow
 * link. With "even", the same cells are shared equally. The work is declared rather than done, so
 * every run gives the same answer.
 *
 *     smpicc -g -O2 -o planted planted.c
 *     smpirun -np 16 -platform planted.xml -report planted.html ./planted
 */
#include <mpi.h>
#include <smpi/smpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OVERLOADED_RANK = 5,
    CELLS = 1000000,
    BORDER = 125000, /* cells that a rank sends to the next */
    FLOPS_TO_SMOOTH = 20,
    FLOPS_TO_SOLVE = 100 /* for each cell */
};

int main(int argc, char **argv)
{
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
    double cells = rank == OVERLOADED_RANK ? 3.0 * CELLS : CELLS;
    double *border = calloc(BORDER, sizeof *border);
    double *halo = calloc(BORDER, sizeof *halo);
    double time_step = 1, residual = 0;

    if (argc > 2 && strcmp(argv[2], "even") == 0)
        cells = (ranks + 2.0) * CELLS / ranks;
    for (long step = 0; step < steps; step++) {
        MPI_Sendrecv(border, BORDER, MPI_DOUBLE, (rank + 1) % ranks, 0, halo, BORDER, MPI_DOUBLE,
                     (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        smpi_execute_flops((double)FLOPS_TO_SMOOTH * CELLS);
        MPI_Allreduce(MPI_IN_PLACE, &time_step, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
        smpi_execute_flops(FLOPS_TO_SOLVE * cells);
        MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%ld steps in %.3f s\n", steps, MPI_Wtime());
    free(border);
    free(halo);
    MPI_Finalize();
    return 0;
}
