/*
 * folded_product [ORDER]: the product of two square matrices, by SUMMA, on a square grid of ranks.
 *
 * The default matrices take 384 GiB. They are folded, so the simulation needs a few megabytes; and
 * the product of two panels is charged by its flops instead of being run. What is left is the
 * pattern of messages, at full size. Built with a real MPI, the same source does the real work.
 *
 *     smpicc -O2 -o folded_product folded_product.c -lm
 *     smpirun -np 64 -platform fat-tree ./folded_product
 */
#include <math.h>
#include <smpi_portable.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PANEL_WIDTH = 256
};

/* A is stored by columns and B by rows, so that a panel of either is contiguous. */
static void add_product(double *c, const double *a_panel, const double *b_panel, size_t side)
{
    for (size_t i = 0; i < side; i++)
        for (size_t k = 0; k < PANEL_WIDTH; k++)
            for (size_t j = 0; j < side; j++)
                c[i * side + j] += a_panel[k * side + i] * b_panel[k * side + j];
}

static double *make_matrix(size_t cells, double value)
{
    double *matrix = SMPI_SHARED_MALLOC(cells * sizeof *matrix);

    SMPI_SAMPLE_FLOPS(cells)
    {
        for (size_t i = 0; i < cells; i++)
            matrix[i] = value;
    }
    return matrix;
}

int main(int argc, char **argv)
{
    long order = argc > 1 ? atol(argv[1]) : 131072;
    int rank, ranks;
    MPI_Comm row_ranks, column_ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int grid = (int)lround(sqrt(ranks));
    if (grid * grid != ranks || order <= 0 || order % ((long)grid * PANEL_WIDTH) != 0) {
        if (rank == 0)
            fprintf(stderr, "folded_product: needs N x N ranks, and an order that %d N divides\n",
                    PANEL_WIDTH);
        MPI_Finalize();
        return EXIT_FAILURE;
    }
    int row = rank / grid, column = rank % grid;
    MPI_Comm_split(MPI_COMM_WORLD, row, column, &row_ranks);
    MPI_Comm_split(MPI_COMM_WORLD, column, row, &column_ranks);

    size_t side = order / grid, panel_cells = side * PANEL_WIDTH;
    double *a = make_matrix(side * side, 1);
    double *b = make_matrix(side * side, 2);
    double *c = make_matrix(side * side, 0);
    double *a_received = make_matrix(panel_cells, 0);
    double *b_received = make_matrix(panel_cells, 0);

    double start = MPI_Wtime();
    for (size_t k = 0; k < (size_t)order; k += PANEL_WIDTH) {
        int owner = (int)(k / side);
        double *a_panel = owner == column ? &a[k % side * side] : a_received;
        double *b_panel = owner == row ? &b[k % side * side] : b_received;

        MPI_Bcast(a_panel, (int)panel_cells, MPI_DOUBLE, owner, row_ranks);
        MPI_Bcast(b_panel, (int)panel_cells, MPI_DOUBLE, owner, column_ranks);
        SMPI_SAMPLE_FLOPS(2.0 * panel_cells * side)
        {
            add_product(c, a_panel, b_panel, side);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);

    double elapsed = MPI_Wtime() - start;
    if (rank == 0) {
        printf("%d ranks hold %.1f GiB\n", ranks, 3.0 * order * order * sizeof *a / (1 << 30));
        printf("%.3f s, %.1f Gflop/s\n", elapsed, 2.0 * pow(order, 3) / elapsed / 1e9);
    }
    SMPI_SHARED_FREE(a);
    SMPI_SHARED_FREE(b);
    SMPI_SHARED_FREE(c);
    SMPI_SHARED_FREE(a_received);
    SMPI_SHARED_FREE(b_received);
    MPI_Comm_free(&row_ranks);
    MPI_Comm_free(&column_ranks);
    return MPI_Finalize();
}
