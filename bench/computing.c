/*
 * computing NAME STEPS SIZE: programs that spend their time in their own code, for timing
 * simulators. Rank 0 prints the date at which the last rank finished, and a checksum.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, size, steps, amount;

static uint32_t stir(uint32_t state, long rounds)
{
    for (long i = 0; i < rounds; i++)
        state = (state ^ state >> 13) * 2654435761U + 1;
    return state;
}

static void smooth(const float *from, float *to, size_t side)
{
    for (size_t at = side; at < side * (side + 1); at++)
        to[at] = from[at] / (1 + from[at - side] * from[at + side]) + 0.25F;
}

/* Each rank has a strip of `amount` squared cells, with a row of its neighbours' on both sides. */
static uint32_t stencil(void)
{
    size_t side = (size_t)amount;
    size_t cells = side * (side + 2);
    float *grids = malloc(2 * cells * sizeof *grids);
    int above = (rank + size - 1) % size;
    int below = (rank + 1) % size;
    uint32_t bits = 0;

    for (size_t at = 0; at < 2 * cells; at++)
        grids[at] = (float)((at + (size_t)rank) % 7);
    for (int step = 0; step < steps; step++) {
        float *from = grids + step % 2 * cells;

        MPI_Sendrecv(from + side, amount, MPI_FLOAT, above, 0, from + cells - side, amount,
                     MPI_FLOAT, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(from + cells - 2 * side, amount, MPI_FLOAT, below, 1, from, amount, MPI_FLOAT,
                     above, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        smooth(from, grids + (1 - step % 2) * cells, side);
    }
    memcpy(&bits, grids + side, sizeof bits);
    free(grids);
    return bits;
}

/* Each rank works on what the one before has finished. */
static uint32_t pipeline(void)
{
    uint32_t state = (uint32_t)rank;

    for (int step = 0; step < steps; step++) {
        uint32_t handed = 0;

        if (rank > 0)
            MPI_Recv(&handed, 1, MPI_UINT32_T, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        state = stir(state + handed, amount);
        if (rank + 1 < size)
            MPI_Send(&state, 1, MPI_UINT32_T, rank + 1, 0, MPI_COMM_WORLD);
    }
    return state;
}

/* Rank 0 hands out tasks of uneven length to whoever asks. */
static uint32_t pool(void)
{
    uint32_t sum = 0;
    int task = 0;

    for (; rank == 0 && task < steps + size - 1; task++) {
        MPI_Status asker;

        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &asker);
        MPI_Send(&task, 1, MPI_INT, asker.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
    while (rank > 0 && task < steps) {
        MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, &task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        if (task < steps)
            sum += stir((uint32_t)task, (long)amount * (1 + stir((uint32_t)task, 3) % 10));
    }
    return sum;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        uint32_t (*play)(void);
    } programs[] = {{"stencil", stencil}, {"pipeline", pipeline}, {"pool", pool}, {NULL, NULL}};
    size_t chosen = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    while (argc == 4 && programs[chosen].name && strcmp(programs[chosen].name, argv[1]) != 0)
        chosen++;
    if (argc != 4 || !programs[chosen].name) {
        fputs("usage: computing stencil|pipeline|pool STEPS SIZE\n", stderr);
        return MPI_Abort(MPI_COMM_WORLD, 2);
    }
    steps = (int)strtol(argv[2], NULL, 10);
    amount = (int)strtol(argv[3], NULL, 10);

    uint32_t checksum = programs[chosen].play();
    uint32_t sum = 0;
    double end = MPI_Wtime();
    double last_end = 0;
    MPI_Reduce(&end, &last_end, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Reduce(&checksum, &sum, 1, MPI_UINT32_T, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.9e %u\n", last_end, sum);
    return MPI_Finalize();
}
