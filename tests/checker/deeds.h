/* The frame of a program that does what its argument names, on three ranks. */
#ifndef ORRERY_TESTS_CHECKER_DEEDS_H
#define ORRERY_TESTS_CHECKER_DEEDS_H

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define DEED(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }

struct deed {
    const char *name;
    void (*act)(void);
};

static int rank;

/* The list ends with a null name. */
static inline int do_deed(int argc, char **argv, const struct deed *deeds)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    while (deeds->name && strcmp(deeds->name, argv[1]) != 0)
        deeds++;
    if (!deeds->name)
        return 2;
    deeds->act();
    return MPI_Finalize();
}

#endif
