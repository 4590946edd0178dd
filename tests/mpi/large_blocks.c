/*
 * Blocks that get their pages in advance behave as any others, and unused ones get none.
 * Ranks: 40
 * Options: --cfg=smpi/simulate-computation:no
 * Not portable: only a simulator has the ranks' blocks in one heap
 */
#include "errors.h"

#include <stdbool.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    FILLED_WORDS = 90001,
    /* Too small for the kernel to give it a huge page of its own accord. */
    UNUSED_BYTES = 1 << 20
};

static bool is_in_memory(const char *byte)
{
    unsigned char flags = 0;

    EXPECT(mincore((void *)((uintptr_t)byte / PAGE * PAGE), PAGE, &flags) == 0);
    return flags & 1;
}

static void filled_blocks_keep_their_data(int rank)
{
    int *words = calloc(FILLED_WORDS, sizeof *words);

    for (int i = 0; i < FILLED_WORDS; i++) {
        EXPECT(words[i] == 0);
        words[i] = rank + i;
    }
    MPI_Barrier(MPI_COMM_WORLD);

    int *grown = realloc(words, sizeof *words * 3 * FILLED_WORDS);
    for (int i = 0; i < FILLED_WORDS; i++)
        EXPECT(grown[i] == rank + i);
    MPI_Barrier(MPI_COMM_WORLD);
    free(grown);
}

static void unused_blocks_take_no_memory(void)
{
    char *block = malloc(UNUSED_BYTES);

    EXPECT(!is_in_memory(block + UNUSED_BYTES / 2));
    MPI_Barrier(MPI_COMM_WORLD);
    free(block);
}

int main(int argc, char **argv)
{
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    unused_blocks_take_no_memory();
    filled_blocks_keep_their_data(rank);
    MPI_Finalize();
    return 0;
}
