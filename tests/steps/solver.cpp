/*
 * A solver with one kernel that is safe to skip, one that decides the number of steps, one that
 * decides a message's size, and one that is called once. One array is safe to fold, and one is not.
 */
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define APART __attribute__((noinline))

static const int CELLS = 1 << 15;
static volatile double sink;

static inline __attribute__((always_inline)) void spin(int turns)
{
    for (int i = 0; i < turns; i++)
        sink = sink * 0.5 + i;
}

APART void set_up()
{
    spin(3000000);
}

APART void smooth(double *field)
{
    spin(60000);
    for (int i = 0; i < CELLS; i += 512)
        field[i] = 1;
}

APART void lengthen_step(double *step)
{
    spin(40000);
    *step += 1;
}

APART void count_leavers(int *leavers)
{
    spin(40000);
    *leavers += 1;
}

int main(int argc, char **argv)
{
    int rank, size, leavers = 0;
    double step = 1;
    static char out[4096], in[4096];

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double *field = new double[CELLS];   /* field */
    std::vector<int> sizes(CELLS, rank); /* sizes */
    set_up();
    if (argc > 1 && strcmp(argv[1], "random") == 0)
        leavers = static_cast<int>(MPI_Wtime() * 1e9) % 1000;

    /* 80 steps, as 1 + 2 + ... + 80 is 3,240. */
    for (double time = 0; time < 3240; time += step, lengthen_step(&step)) {
        MPI_Allreduce(MPI_IN_PLACE, &step, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
        /* Steps of one length could keep time with the profiler's ticks, and hide a kernel. */
        spin(static_cast<int>(time * 7919 + rank * 5003) % 12000);
        smooth(field);
        count_leavers(&leavers);
        MPI_Sendrecv(out, leavers % 2000 + abs(sizes[CELLS / 2]) % 100, MPI_CHAR, (rank + 1) % size, 0, in,
                     sizeof in, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0) {
        FILE *answer = fopen("answer", "w");
        fprintf(answer, "%d\n", leavers);
        fclose(answer);
    }
    delete[] field;
    return MPI_Finalize();
}
