/*
 * nested HOW: 2 runs of 30 steps, whose MPI calls lie in loops and in wrappers. Three quarters of
 * the computation is in heavy().
 */
#include <mpi.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile double sink;
static int axes = 3, work;

static inline __attribute__((always_inline)) void spin(int turns)
{
    for (int i = 0; i < turns; i++)
        sink = sink * 0.5 + i;
}

APART void heavy(void)
{
    spin(3 * work);
}

APART void light(void)
{
    spin(work);
}

APART void exchange(void)
{
    for (int axis = 0; axis < axes; axis++)
        MPI_Barrier(MPI_COMM_WORLD);
}

/* Every MPI call of the loop is in here, so no two stacks part above it. */
APART void whole_step(void)
{
    heavy();
    exchange();
    light();
    MPI_Barrier(MPI_COMM_WORLD);
    sink = 0;
}

/* All its MPI calls have one stack, and only its counter tells the steps from the axes. */
APART void many_steps(int steps)
{
    for (int step = 0; step < steps; step++) {
        exchange();
        heavy();
    }
}

APART void smooth(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    heavy();
    sink = 0;
}

/* Its last call leaves no frame of its own. */
APART void coarsen(void)
{
    spin(3 * work);
    smooth();
}

/* Its calls come between two others, so that no computation follows them. */
APART void pass_axis(int axis)
{
    MPI_Barrier(MPI_COMM_WORLD);
    sink = axis;
}

APART void passing_steps(int steps)
{
    for (int step = 0; step < steps; step++) {
        for (int axis = 0; axis < axes; axis++)
            pass_axis(axis);
        MPI_Barrier(MPI_COMM_WORLD);
        spin(work);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the type
static void meet(MPI_Comm *comm, int *code, ...)
{
    (void)code;
    MPI_Barrier(*comm);
    sink = 0;
}

/* One MPI call of each step has the library's frames among the program's, as under OpenMP. */
APART void steps_with_callbacks(int steps)
{
    MPI_Errhandler handler;

    MPI_Comm_create_errhandler(meet, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    for (int step = 0; step < steps; step++) {
        whole_step();
        MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
    }
    MPI_Errhandler_free(&handler);
}

/* Like some kernels of BLAS, it moves its stack and does not tell unwinders. */
APART void misdescribed(long turns)
{
    __asm__ volatile("push $0x1000\n1: dec %0\njnz 1b\npop %0" : "+r"(turns));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    work = 150000;
    axes = argc + 1;
    for (int run = 0; run < argc; run++) {
        if (strcmp(argv[1], "many") == 0)
            many_steps(30);
        if (strcmp(argv[1], "passing") == 0)
            passing_steps(300);
        if (strcmp(argv[1], "callbacks") == 0)
            steps_with_callbacks(30);
        for (int step = 0; step < 30 && strcmp(argv[1], "whole") == 0; step++)
            whole_step();
        for (int step = 0; step < 30 && strcmp(argv[1], "bare") == 0; step++)
            MPI_Barrier(MPI_COMM_WORLD); /* bare */
        for (int step = 0; step < 30 && strcmp(argv[1], "tail") == 0; step++) {
            smooth();
            coarsen();
        }
        for (int step = 0; step < 30 && strcmp(argv[1], "wild") == 0; step++) {
            misdescribed(20L * work);
            whole_step();
        }
    }
    MPI_Finalize();
    return 0;
}
