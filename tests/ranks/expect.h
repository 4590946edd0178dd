/* What the programs of this folder share. */
#ifndef ORRERY_TESTS_RANKS_EXPECT_H
#define ORRERY_TESTS_RANKS_EXPECT_H

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank = -1, size;

static inline void expect_at(int holds, const char *claim, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: rank %d: not true: %s\n", file, line, rank, claim);
    _Exit(EXIT_FAILURE);
}

#define EXPECT(claim) expect_at(!!(claim), #claim, __FILE__, __LINE__)
#define EXPECT_NEAR(actual, wanted) EXPECT(fabs((actual) - (wanted)) < 1e-6)

/*
 * `measure` gives a figure from real times, which this machine's other work can spoil. So it has
 * several tries, all of which a fault would fail.
 */
#define EXPECT_MEASURED(measure, low, high) expect_measured(measure, low, high, __FILE__, __LINE__)

static inline void expect_measured(double (*measure)(void), double low, double high,
                                   const char *file, int line)
{
    const int most_tries = 12;
    char claim[64];
    double figure = measure();

    for (int tries = 1; tries < most_tries && !(figure >= low && figure <= high); tries++)
        figure = measure();
    snprintf(claim, sizeof claim, "%.3g is from %.3g to %.3g", figure, low, high);
    expect_at(figure >= low && figure <= high, claim, file, line);
}

static inline void join(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
}

/* Every other rank runs before this returns. */
static inline void let_others_run(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

struct scenario {
    const char *name;
    void (*play)(void);
};

/* A main() that plays the scenario which its first argument names. */
#define PLAY_ONE_OF(...)                                                                           \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const struct scenario scenarios[] = {__VA_ARGS__, {NULL, NULL}};                    \
        const struct scenario *chosen = scenarios;                                                 \
        join();                                                                                    \
        while (argc > 1 && chosen->name && strcmp(chosen->name, argv[1]) != 0)                     \
            chosen++;                                                                              \
        EXPECT(argc > 1 && chosen->name);                                                          \
        chosen->play();                                                                            \
        return MPI_Finalize();                                                                     \
    }

#define SCENARIO(function)                                                                         \
    {                                                                                              \
#function, function                                                                        \
    }

#endif
