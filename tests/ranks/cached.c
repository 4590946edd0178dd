/* Each rank keeps adding up its own 400 KB. Rank 0 prints the median nanoseconds of a turn. */
#include "expect.h"

enum {
    NUMBERS_IN_A_LINE = 8,
    LINES = 6007,
    STRIDE = 1031,
    TURNS = 301
};

static volatile double sink;

/* Out of order, so that no prefetcher hides a miss. */
static __attribute__((noinline, no_sanitize("address", "undefined"))) void
add_up(const double *data)
{
    double sum = 0;

    for (size_t i = 0, line = 0; i < LINES; i++) {
        sum += data[line * NUMBERS_IN_A_LINE];
        line += line + STRIDE < LINES ? STRIDE : STRIDE - LINES;
    }
    sink = sum;
}

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

int main(void)
{
    static double seconds[TURNS];
    double *data = malloc(sizeof(double[LINES][NUMBERS_IN_A_LINE]));

    join();
    for (int i = 0; i < LINES * NUMBERS_IN_A_LINE; i++)
        data[i] = i;
    for (int turn = 0; turn < TURNS; turn++) {
        double start = MPI_Wtime();

        add_up(data);
        seconds[turn] = MPI_Wtime() - start;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    qsort(seconds, TURNS, sizeof *seconds, by_value);
    if (rank == 0)
        printf("%.0f\n", 1e9 * seconds[TURNS / 2]);
    free(data);
    return MPI_Finalize();
}
