/*
 * Times collectives, each case alone. A case is COLLECTIVE:BYTES:ROOT, and its line of output has
 * the time at which the last rank left, and the mean over the ranks.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    SECONDS_PER_CASE = 100
};

static int rank, size;
static int *counts, *places;
static MPI_Op ordered;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_User_function */
static void keep_right(void *left, void *right, int *length, MPI_Datatype *type)
{
    (void)left, (void)right, (void)length, (void)type;
}

/* Blocks of up to twice the mean, which an all-to-all needs to be the same in both directions. */
static void lay_out(int mean, int viewer)
{
    for (int i = 0, place = 0; i < size; i++) {
        counts[i] = mean + ((i + viewer) % 3 - 1) * (mean / 2);
        places[i] = place;
        place += counts[i];
    }
}

static void call(const char *name, int bytes, int root, char *out, char *in)
{
    MPI_Comm all = MPI_COMM_WORLD;
    MPI_Datatype type = MPI_UNSIGNED_CHAR;
    MPI_Op op = strncmp(name, "ordered_", 8) == 0 ? ordered : MPI_BOR;

    name += op == ordered ? 8 : 0;
    lay_out(bytes, strcmp(name, "alltoallv") == 0 ? rank : 0);
    if (strcmp(name, "barrier") == 0)
        MPI_Barrier(all);
    else if (strcmp(name, "bcast") == 0)
        MPI_Bcast(in, bytes, type, root, all);
    else if (strcmp(name, "gather") == 0)
        MPI_Gather(out, bytes, type, in, bytes, type, root, all);
    else if (strcmp(name, "scatter") == 0)
        MPI_Scatter(out, bytes, type, in, bytes, type, root, all);
    else if (strcmp(name, "allgather") == 0)
        MPI_Allgather(out, bytes, type, in, bytes, type, all);
    else if (strcmp(name, "allgatherv") == 0)
        MPI_Allgatherv(out, counts[rank], type, in, counts, places, type, all);
    else if (strcmp(name, "alltoall") == 0)
        MPI_Alltoall(out, bytes, type, in, bytes, type, all);
    else if (strcmp(name, "alltoallv") == 0)
        MPI_Alltoallv(out, counts, places, type, in, counts, places, type, all);
    else if (strcmp(name, "reduce") == 0)
        MPI_Reduce(out, in, bytes, type, op, root, all);
    else if (strcmp(name, "allreduce") == 0)
        MPI_Allreduce(out, in, bytes, type, op, all);
    else if (strcmp(name, "reduce_scatter") == 0)
        MPI_Reduce_scatter(out, in, counts, type, op, all);
    else if (strcmp(name, "reduce_scatter_block") == 0)
        MPI_Reduce_scatter_block(out, in, bytes, type, op, all);
    else
        MPI_Abort(all, 2);
}

/* All ranks start together, with no barrier whose own skew would be measured. */
static double time_case(const char *description, int number)
{
    char name[32] = "";
    size_t length = strcspn(description, ":");
    char *end = NULL;
    int bytes = (int)strtol(description + length + 1, &end, 10);
    int root = (int)strtol(end + 1, NULL, 10) % size;
    size_t blocks = strstr(description, "cast:") || strstr(description, "reduce:") ? 1 : 2 * size;
    char *out = calloc(blocks, bytes + 1);
    char *in = calloc(blocks, bytes + 1);
    double wait = number * (double)SECONDS_PER_CASE - MPI_Wtime();
    struct timespec pause = {(time_t)wait, (long)((wait - (double)(time_t)wait) * 1e9)};

    snprintf(name, sizeof name, "%.*s", (int)length, description);
    nanosleep(&pause, NULL);

    double start = MPI_Wtime();
    call(name, bytes, root, out, in);
    free(out);
    free(in);
    return MPI_Wtime() - start;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Op_create(keep_right, 0, &ordered);
    counts = calloc(size, sizeof *counts);
    places = calloc(size, sizeof *places);

    double *times = calloc(3 * (size_t)argc, sizeof *times);
    double *longest = times + argc;
    double *sum = longest + argc;
    for (int i = 1; i < argc; i++)
        times[i] = time_case(argv[i], i);
    sleep(SECONDS_PER_CASE);
    MPI_Reduce(times, longest, argc, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Reduce(times, sum, argc, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    for (int i = 1; i < argc && rank == 0; i++)
        printf("%s %.9f %.9f\n", argv[i], longest[i], sum[i] / size);
    free(times);
    free(counts);
    free(places);
    MPI_Op_free(&ordered);
    return MPI_Finalize();
}
