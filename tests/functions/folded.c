/* What a program finds in folded memory, and beside it. */
#include "../ranks/expect.h"

#include <dlfcn.h>

enum {
    BYTES = 4 << 20,
    SMALL = 512,
    /* The allocator keeps its own pointers in the first words of a free block. */
    FIRST_UNTOUCHED = 4,
    SIDE = 32
};

__attribute__((noinline)) void idle(void)
{
    for (volatile int turn = 0; turn < 2; turn++)
        continue;
}

static void print_whether_finite(const volatile double *reals, int first, int end)
{
    int are_finite = 1;

    for (int i = first; i < end; i++)
        are_finite &= isfinite(reals[i]) != 0; // NOLINT: what was never written is the subject
    puts(are_finite ? "numbers" : "not numbers");
}

static void fill(void)
{
    volatile char *block = SMPI_SHARED_MALLOC(BYTES);
    int is_intact = 1;

    let_others_run();
    for (int i = 0; i < BYTES; i += 64)
        block[i] = (char)(1 + rank);
    let_others_run();
    for (int i = 0; i < BYTES; i += 64)
        is_intact &= block[i] == 1 + rank;
    MPI_Allreduce(MPI_IN_PLACE, &is_intact, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("intact on %d\n", is_intact);
    SMPI_SHARED_FREE((void *)block);
}

/* Two integers of -1 make a NaN. */
static void reuse(void)
{
    void *folded = SMPI_SHARED_MALLOC(BYTES);
    volatile int *indices = malloc(sizeof(int) * 2 * SMALL);

    idle();
    for (int i = 0; i < 2 * SMALL; i++)
        indices[i] = -1;
    free((void *)indices);

    double *volatile reals = malloc(SMALL * sizeof(double));
    print_whether_finite(reals, FIRST_UNTOUCHED, SMALL - 1);
    free(reals);
    SMPI_SHARED_FREE(folded);
}

/* The product is fed back as both operands, as when they are folded onto it. */
static void square(void)
{
    static double operand[SIDE * SIDE];
    const double one = 1, zero = 0;
    const int n = SIDE;
    double *product = SMPI_SHARED_MALLOC(sizeof operand);
    void *symbol = dlsym(dlopen("libblas.so.3", RTLD_NOW), "dgemm_");
    void (*dgemm)(const char *, const char *, const int *, const int *, const int *, const double *,
                  const double *, const int *, const double *, const int *, const double *,
                  double *, const int *);

    memcpy(&dgemm, &symbol, sizeof symbol);
    for (int i = 0; i < SIDE * SIDE; i++)
        operand[i] = 1;
    for (int turn = 0; turn < 12; turn++) {
        dgemm("N", "N", &n, &n, &n, &one, operand, &n, operand, &n, &zero, product, &n);
        memcpy(operand, product, sizeof operand);
    }
    print_whether_finite(product, 0, SIDE * SIDE);
    SMPI_SHARED_FREE(product);
}

PLAY_ONE_OF(SCENARIO(fill), SCENARIO(reuse), SCENARIO(square))
