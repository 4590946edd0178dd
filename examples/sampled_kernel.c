/*
 * sampled_kernel [BODIES [STEPS]]: gravity among BODIES bodies on each rank, all against all.
 *
 * Every row of the force computation costs the same, and no message depends on its result. So the
 * simulator runs some rows, and charges their mean time for the rest: the positions come out
 * wrong, and the time right. Built with a real MPI, the same source computes every row.
 *
 *     smpicc -O2 -o sampled_kernel sampled_kernel.c -lm
 *     smpirun -np 64 -platform fat-tree ./sampled_kernel
 */
#include <math.h>
#include <smpi_portable.h>
#include <stdio.h>
#include <stdlib.h>

#define TIME_STEP 1e-3
#define SOFTENING 1e-4

/* A few rows can agree closely while the real machine is briefly fast or slow, so time many. */
#define SAMPLES 400
#define NO_THRESHOLD 0

struct vector {
    double x, y, z;
};

static struct vector pull_on(struct vector body, const struct vector *others, long count)
{
    struct vector pull = {0, 0, 0};

    for (long i = 0; i < count; i++) {
        struct vector to = {others[i].x - body.x, others[i].y - body.y, others[i].z - body.z};
        double squared = to.x * to.x + to.y * to.y + to.z * to.z + SOFTENING;
        double strength = 1 / (squared * sqrt(squared));
        pull.x += strength * to.x;
        pull.y += strength * to.y;
        pull.z += strength * to.z;
    }
    return pull;
}

static void advance(struct vector *value, struct vector rate)
{
    value->x += TIME_STEP * rate.x;
    value->y += TIME_STEP * rate.y;
    value->z += TIME_STEP * rate.z;
}

static double random_coordinate(void)
{
    return (double)rand() / RAND_MAX;
}

int main(int argc, char **argv)
{
    int bodies = argc > 1 ? atoi(argv[1]) : 2048;
    int steps = argc > 2 ? atoi(argv[2]) : 10;
    int rank, ranks;
    long rows_computed = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    long all_bodies = (long)bodies * ranks;
    struct vector *everyone = calloc(all_bodies, sizeof *everyone);
    struct vector *own = &everyone[(long)bodies * rank];
    struct vector *velocities = calloc(bodies, sizeof *velocities);
    srand(1 + rank);
    for (int i = 0; i < bodies; i++)
        own[i] = (struct vector){random_coordinate(), random_coordinate(), random_coordinate()};

    double start = MPI_Wtime();
    for (int step = 0; step < steps; step++) {
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DOUBLE, everyone, 3 * bodies, MPI_DOUBLE,
                      MPI_COMM_WORLD);

        /* In place of: for (int i = 0; i < bodies; i++). GLOBAL, as all ranks do the same work. */
        SMPI_SAMPLE_GLOBAL(int i = 0, i < bodies, i++, SAMPLES, NO_THRESHOLD)
        {
            advance(&velocities[i], pull_on(own[i], everyone, all_bodies));
            rows_computed++;
        }
        for (int i = 0; i < bodies; i++)
            advance(&own[i], velocities[i]);
    }
    MPI_Allreduce(MPI_IN_PLACE, &rows_computed, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);

    if (rank == 0)
        printf("computed %ld of %ld rows; a step takes %.3f s\n", rows_computed, all_bodies * steps,
               (MPI_Wtime() - start) / steps);
    free(everyone);
    free(velocities);
    return MPI_Finalize();
}
