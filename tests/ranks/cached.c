/*
 * cached heap|mapped|sampled|burdened TURNS: each rank keeps adding up its own 400 KB. Rank 0
 * prints the median nanoseconds of a turn.
 */
#include "expect.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    NUMBERS_IN_A_LINE = 8,
    LINES = 6007,
    STRIDE = 1031,
    MOST_TURNS = 301,
    /* Too much to be fetched whole. */
    BURDEN = 80 << 20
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

static void sample(const double *data)
{
    SMPI_SAMPLE_LOCAL(5, -1)
    add_up(data);
}

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* A page of the heap that is in use, and that no one may read. */
static void *forbidden_page(void)
{
    char *page = aligned_alloc(getpagesize(), getpagesize());

    *(volatile char *)page = 1;
    EXPECT(mprotect(page, getpagesize(), PROT_NONE) == 0);
    return page;
}

int main(int argc, char **argv)
{
    static double seconds[MOST_TURNS];
    const size_t bytes = sizeof(double[LINES][NUMBERS_IN_A_LINE]);

    join();
    EXPECT(argc == 3);

    int turns = (int)strtol(argv[2], NULL, 10);
    bool is_sampled = strcmp(argv[1], "sampled") == 0;
    void *volatile burden = strcmp(argv[1], "burdened") == 0 ? malloc(BURDEN) : NULL;
    double *block = strcmp(argv[1], "mapped") != 0 ? malloc(bytes) : NULL;
    double *data =
        block ? block
              : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *page = forbidden_page();

    for (int i = 0; i < LINES * NUMBERS_IN_A_LINE; i++)
        data[i] = i;
    for (int turn = 0; turn < turns; turn++) {
        double start = MPI_Wtime();

        if (is_sampled)
            sample(data);
        else
            add_up(data);
        seconds[turn] = MPI_Wtime() - start;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    qsort(seconds, turns, sizeof *seconds, by_value);
    if (rank == 0)
        printf("%.0f\n", 1e9 * seconds[turns / 2]);
    mprotect(page, getpagesize(), PROT_READ | PROT_WRITE);
    free(page);
    free(block);
    free(burden);
    return MPI_Finalize();
}
