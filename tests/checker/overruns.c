/* Buffers that are too small, of another type or gone, and correct ones that look like them. */
#include "deeds.h"

static double table[10];

__attribute__((noinline)) static void spread(void *data, int count, MPI_Datatype type)
{
    MPI_Bcast(data, count, type, 0, WORLD); /* global */
    MPI_Barrier(WORLD);
}

static void global(void)
{
    spread(table + 1, 10, MPI_DOUBLE);
}

static void stack(void)
{
    int row[5] = {0};

    spread(row, 6, MPI_INT);
}

static void heap(void)
{
    int *rows = realloc(calloc(8, sizeof *rows), 5 * sizeof *rows); /* heap */

    MPI_Allgather(table, 2, MPI_BYTE, (char *)rows + 15, 2, MPI_BYTE, WORLD); /* heap */
    free(rows);
}

static void spread_column(int first)
{
    MPI_Datatype column;

    MPI_Type_vector(4, 1, 3, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    spread(table + first, 1, column);
    MPI_Type_free(&column);
}

static void strided(void)
{
    spread_column(1);
}

static void mistyped(void)
{
    long total = 0;

    MPI_Bcast(&total, 1, MPI_INT, 0, WORLD); /* mistyped */
    MPI_Barrier(WORLD);
}

/* The compiler may give these two one place, and join their calls. */
static void spread_in_turn(int turn)
{
    if (turn == 0) {
        int few[2] = {0};
        MPI_Bcast(few, 2, MPI_INT, 0, WORLD);
    } else {
        double many[8] = {0};
        MPI_Bcast(many, 8, MPI_DOUBLE, 0, WORLD);
    }
}

static void fitting(void)
{
    int one = 0;
    int other = 0;
    double pairs[4] = {0};
    MPI_Aint places[2];
    MPI_Datatype both;

    spread(table, 10, MPI_DOUBLE);
    spread(pairs, 8, MPI_INT);
    MPI_Bcast(pairs, 2, MPI_C_DOUBLE_COMPLEX, 0, WORLD);
    MPI_Bcast(pairs, sizeof pairs, MPI_BYTE, 0, WORLD);
    spread_column(0);
    spread_in_turn(0);
    spread_in_turn(1);
    MPI_Get_address(&one, &places[0]);
    MPI_Get_address(&other, &places[1]);
    MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &both);
    MPI_Type_commit(&both);
    spread(MPI_BOTTOM, 1, both);
    MPI_Type_free(&both);
}

static void freed(void)
{
    int *data = calloc(1, sizeof *data);
    MPI_Request request;

    MPI_Ibcast(data, 1, MPI_INT, 0, WORLD, &request); /* freed */
    free(data);                                       /* freed */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void freed_window(void)
{
    int *data = calloc(1, sizeof *data);
    MPI_Win window;

    MPI_Win_create(data, sizeof *data, 1, MPI_INFO_NULL, WORLD, &window);
    free(data); /* freed_window */
    MPI_Win_fence(0, window);
    MPI_Get(table, 4, MPI_BYTE, 0, 0, 4, MPI_BYTE, window); /* freed_window */
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    static const struct deed deeds[] = {DEED(global),  DEED(stack),        DEED(heap),
                                        DEED(strided), DEED(mistyped),     DEED(fitting),
                                        DEED(freed),   DEED(freed_window), {0}};

    return do_deed(argc, argv, deeds);
}
