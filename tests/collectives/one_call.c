/* one_call CALL: makes one call, on a byte for each rank, and prints the job's peak memory. */
#include "../ranks/expect.h"

#define WORLD MPI_COMM_WORLD

/* Each rank gives its number modulo 251, and blocks of irregular calls lie in reverse order. */
static unsigned char own, *all;
static int *counts, *places;

static void prepare(void)
{
    own = rank % 251;
    all = calloc(size, 1);
    counts = calloc(size, sizeof *counts);
    places = calloc(size, sizeof *places);
    for (int i = 0; i < size; i++) {
        counts[i] = i != 1;
        places[i] = size - 1 - i;
    }
}

static void print_peak(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];

    EXPECT(status);
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, "VmHWM:", 6) == 0)
            printf("%ld\n", strtol(line + 6, NULL, 10));
    }
    fclose(status);
}

static void clean_up(void)
{
    let_others_run();
    if (rank == 0)
        print_peak();
    free(all);
    free(counts);
    free(places);
}

static void allgather(void)
{
    prepare();
    MPI_Allgather(&own, 1, MPI_BYTE, all, 1, MPI_BYTE, WORLD);
    EXPECT(all[size - 1] == (size - 1) % 251);
    clean_up();
}

static void allgatherv(void)
{
    prepare();
    MPI_Allgatherv(&own, counts[rank], MPI_BYTE, all, counts, places, MPI_BYTE, WORLD);
    for (int i = 0; i < size; i++)
        EXPECT(all[places[i]] == counts[i] * i % 251);
    clean_up();
}

static void reduce_scatter(void)
{
    prepare();
    memset(all, own, size);
    MPI_Reduce_scatter(all, &own, counts, MPI_UNSIGNED_CHAR, MPI_MAX, WORLD);
    EXPECT(rank == 1 || own == 250);
    clean_up();
}

static void scans(void)
{
    int sum = 0;

    prepare();
    MPI_Scan(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT(sum == rank * (rank + 1) / 2);
    MPI_Exscan(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT(rank == 0 || sum == rank * (rank - 1) / 2);
    clean_up();
}

PLAY_ONE_OF(SCENARIO(allgather), SCENARIO(allgatherv), SCENARIO(reduce_scatter), SCENARIO(scans))
