/*
 * patterns NAME REPEATS BYTES: one communication pattern, for timing simulators.
 * Rank 0 prints the date at which the last rank finished, and a checksum of what was received.
 * -DGLOBAL_MIB=N puts the buffers in a global array of that size.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FACES = 6
};

static int rank, size, repeats, bytes;
static uint32_t checksum;
static unsigned char *heap;

static unsigned char *take_buffers(int count)
{
#ifdef GLOBAL_MIB
    static unsigned char global[GLOBAL_MIB << 20];
    (void)count;
    return global;
#else
    heap = calloc(count, bytes);
    return heap;
#endif
}

static uint32_t scramble(uint32_t value)
{
    value = (value + 1) * 2654435761U;
    return (value ^ value >> 15) * 2246822519U >> 8;
}

static void absorb(unsigned char byte)
{
    checksum = scramble(checksum + byte);
}

static void latency(void)
{
    unsigned char *data = take_buffers(1);

    for (int hop = 0; hop < 2 * repeats && rank < 2; hop++) {
        data[0]++;
        if (hop % 2 == rank)
            MPI_Send(data, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(data, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    absorb(data[0]);
}

/* A periodic three-dimensional grid, with uneven work between exchanges. */
static void halo(void)
{
    unsigned char *data = take_buffers(FACES + 1);
    int sides[3] = {0};
    int neighbours[FACES];

    MPI_Dims_create(size, 3, sides);
    for (int face = 0, below = 1; face < FACES; face++) {
        int side = sides[face / 2];
        int here = rank / below % side;
        int there = (here + (face % 2 ? side - 1 : 1)) % side;
        neighbours[face] = rank + (there - here) * below;
        below *= face % 2 ? side : 1;
    }
    for (int step = 0; step < repeats; step++) {
        MPI_Request requests[2 * FACES];

        data[0] = (unsigned char)(checksum + rank);
        for (int face = 0; face < FACES; face++)
            MPI_Irecv(data + (size_t)(face + 1) * bytes, bytes, MPI_BYTE, neighbours[face],
                      face ^ 1, MPI_COMM_WORLD, &requests[face]);
        for (int face = 0; face < FACES; face++)
            MPI_Isend(data, bytes, MPI_BYTE, neighbours[face], face, MPI_COMM_WORLD,
                      &requests[FACES + face]);
        MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
        for (int face = 0; face < FACES; face++)
            absorb(data[(size_t)(face + 1) * bytes]);
        usleep(100 + checksum % 30);
    }
}

/* Messages of random sizes, to a different distance each time. */
static void irregular(void)
{
    unsigned char *data = take_buffers(2);

    for (int step = 0; step < repeats; step++) {
        int distance = 1 + (int)(scramble(step) % (size - 1));
        int length = 1 + (int)(scramble(checksum + rank) % bytes);

        data[0] = (unsigned char)length;
        MPI_Sendrecv(data, length, MPI_BYTE, (rank + distance) % size, 0, data + bytes, bytes,
                     MPI_BYTE, (rank + size - distance) % size, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        absorb(data[bytes]);
    }
}

/* Rank 0 hands out `repeats` jobs to whoever asks first. */
static void pool(void)
{
    MPI_Status status;
    int job = 0;

    for (; rank == 0 && job < repeats + size - 1; job++) {
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        MPI_Send(&job, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
    while (rank > 0) {
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(&job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);
        if (job >= repeats)
            break;
        checksum += scramble(job);
        usleep(2000 + scramble(job) % 500);
    }
}

/* False if there is no such collective. */
static int collective(const char *name)
{
    int has_blocks = strstr(name, "gather") || strstr(name, "scatter") || strstr(name, "toall");
    size_t total = has_blocks ? size : 1;
    unsigned char *out = take_buffers(2 * (int)total);
    unsigned char *in = out + total * bytes;
    MPI_Datatype type = MPI_UNSIGNED_CHAR;
    MPI_Comm all = MPI_COMM_WORLD;

    for (int step = 0; step < repeats; step++) {
        int root = step % size;

        out[0] = (unsigned char)(checksum + rank);
        if (strcmp(name, "barrier") == 0)
            MPI_Barrier(all);
        else if (strcmp(name, "bcast") == 0)
            MPI_Bcast(rank == root ? out : in, bytes, type, root, all);
        else if (strcmp(name, "reduce") == 0)
            MPI_Reduce(out, in, bytes, type, MPI_BXOR, root, all);
        else if (strcmp(name, "allreduce") == 0)
            MPI_Allreduce(out, in, bytes, type, MPI_BXOR, all);
        else if (strcmp(name, "reduce_scatter") == 0)
            MPI_Reduce_scatter_block(out, in, bytes, type, MPI_BXOR, all);
        else if (strcmp(name, "gather") == 0)
            MPI_Gather(out, bytes, type, in, bytes, type, root, all);
        else if (strcmp(name, "scatter") == 0)
            MPI_Scatter(out, bytes, type, in, bytes, type, root, all);
        else if (strcmp(name, "allgather") == 0)
            MPI_Allgather(out, bytes, type, in, bytes, type, all);
        else if (strcmp(name, "alltoall") == 0)
            MPI_Alltoall(out, bytes, type, in, bytes, type, all);
        else
            return 0;
        absorb(strcmp(name, "reduce") != 0 || rank == root ? in[0] : 0);
    }
    return 1;
}

static void communicators(void)
{
    for (int step = 0; step < repeats; step++) {
        MPI_Comm made[3];
        int sides[2] = {0};

        MPI_Dims_create(size, 2, sides);
        MPI_Comm_dup(MPI_COMM_WORLD, &made[0]);
        MPI_Comm_split(MPI_COMM_WORLD, rank % 3, -rank, &made[1]);
        MPI_Cart_create(MPI_COMM_WORLD, 2, sides, (int[]){0, 1}, 0, &made[2]);
        for (int i = 0; i < 3; i++) {
            int own = 0;
            MPI_Comm_rank(made[i], &own);
            absorb((unsigned char)own);
            MPI_Comm_free(&made[i]);
        }
    }
}

static int play(const char *name)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } patterns[] = {{"latency", latency},
                    {"halo", halo},
                    {"irregular", irregular},
                    {"pool", pool},
                    {"communicators", communicators}};

    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        if (strcmp(patterns[i].name, name) == 0) {
            patterns[i].play();
            return 1;
        }
    }
    return collective(name);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    repeats = argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
    bytes = argc == 4 ? (int)strtol(argv[3], NULL, 10) : 0;
    if (bytes < 1 || !play(argv[1])) {
        fputs("usage: patterns NAME REPEATS BYTES\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }

    double end = MPI_Wtime();
    double last_end = 0;
    uint32_t sum = 0;
    MPI_Reduce(&end, &last_end, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Reduce(&checksum, &sum, 1, MPI_UINT32_T, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.9e %u\n", last_end, sum);
    free(heap);
    return MPI_Finalize();
}
