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
