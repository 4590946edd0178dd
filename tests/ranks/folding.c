/* Folded memory, in blocks of 1 MiB. */
#include "expect.h"

#define MIB ((size_t)1 << 20)

static int is_folded(volatile char *block)
{
    block[0] = 1;
    block[MIB] = 2;
    return block[0] == 2;
}

static void exchange(const char *out, char *in, size_t bytes)
{
    MPI_Sendrecv(out, (int)bytes, MPI_BYTE, (rank + 1) % size, 0, in, (int)bytes, MPI_BYTE,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void huge(void)
{
    size_t bytes = (size_t)16 << 30;
    char *out = SMPI_SHARED_MALLOC(bytes);
    char *in = SMPI_SHARED_MALLOC(bytes);

    EXPECT(out != in);
    for (size_t at = 0; at < bytes; at += 64 * MIB)
        out[at] = in[at + 64 * MIB - 1] = 1;
    exchange(out, in, 1024 * MIB);
    /* A GiB at 10 GB/s takes 0.107 s, and the model slows it a little. */
    EXPECT(MPI_Wtime() > 0.107 && MPI_Wtime() < 0.13);
    SMPI_SHARED_FREE(out);
    SMPI_SHARED_FREE(in);
}

static void partial(void)
{
    const size_t offsets[] = {100, 3 * MIB + 100};
    char *out = SMPI_PARTIAL_SHARED_MALLOC(4 * MIB, offsets, 1);
    char *in = calloc(4, MIB);
    int left = (rank + size - 1) % size;

    memset(out, 1 + rank, 4 * MIB);
    exchange(out, in, 4 * MIB);
    EXPECT(in[99] == 1 + left && in[3 * MIB + 100] == 1 + left && in[4 * MIB - 1] == 1 + left);
    EXPECT(in[2 * MIB] == 0);
    EXPECT(is_folded(out + MIB));
    SMPI_SHARED_FREE(out);
    free(in);
}

static void bad_offsets(void)
{
    const size_t offsets[] = {0, 2 * MIB};

    SMPI_PARTIAL_SHARED_MALLOC(MIB, offsets, 1);
}

static void by_place(void)
{
    char *block = SMPI_SHARED_MALLOC(2 * MIB);

    EXPECT(!is_folded(block));
    block[10 + rank] = 1;
    let_others_run();
    EXPECT(block[10] && block[10 + size - 1]);
    SMPI_SHARED_FREE(block);
}

static void switched_off(void)
{
    char *block = SMPI_SHARED_MALLOC(2 * MIB);

    EXPECT(!is_folded(block));
    block[10] = (char)rank;
    let_others_run();
    EXPECT(block[10] == rank);
    SMPI_SHARED_FREE(block);
}

/* With a threshold of 4 MiB. AddressSanitizer's own malloc() folds nothing. */
static void automatic(void)
{
    char *small = malloc(3 * MIB);
    char *large = malloc(4 * MIB);
    char *zeroed = calloc(4, MIB);

    EXPECT(!is_folded(small));
#ifndef __SANITIZE_ADDRESS__
    EXPECT(is_folded(large) && is_folded(zeroed));
    large = realloc(large, 8 * MIB);
    EXPECT(is_folded(large + 6 * MIB));
#endif
    large = realloc(large, 2 * MIB);
    EXPECT(!is_folded(large));
    free(small);
    free(large);
    free(zeroed);
}

static void *make_table(int *calls)
{
    static int table;

    ++*calls;
    /* The others reach the same call while this one is suspended. */
    smpi_execute_benched(1);
    puts("making");
    return &table;
}

static void shared_call(void)
{
    int calls = 0;

    EXPECT(SMPI_SHARED_CALL(make_table, "a", &calls) == SMPI_SHARED_CALL(make_table, "a", &calls));
    EXPECT(SMPI_SHARED_CALL(make_table, "b", &calls));
    MPI_Allreduce(MPI_IN_PLACE, &calls, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(calls == 2);
}

PLAY_ONE_OF(SCENARIO(huge), SCENARIO(partial), SCENARIO(bad_offsets), SCENARIO(by_place),
            SCENARIO(switched_off), SCENARIO(automatic), SCENARIO(shared_call))
