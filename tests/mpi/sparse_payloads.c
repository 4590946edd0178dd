/*
 * Large messages that are mostly zeros arrive whole, whatever the buffer held, and zeros cost the
 * receiver no memory.
 * Ranks: 2
 * Options: --cfg=smpi/simulate-computation:no
 */
#include "errors.h"

#include <sys/mman.h>

enum {
    PAGE = 4096,
    ROOM = 40 * PAGE,
    CASES = 300,
    MOST_SPECKS = 6
};

/* Both ranks draw the same numbers. */
static size_t roll_below(size_t bound)
{
    static unsigned seed = 1;

    return (size_t)rand_r(&seed) % bound;
}

/* Half of the specks lie at the ends of pages. */
static void speckle(char *room)
{
    memset(room, 0, ROOM);
    for (size_t specks = roll_below(MOST_SPECKS); specks > 0; specks--) {
        size_t page = roll_below(ROOM / PAGE);
        size_t place = roll_below(2) ? roll_below(PAGE) : roll_below(2) * (PAGE - 1);

        room[page * PAGE + place] = (char)(1 + roll_below(100));
    }
}

static void pass(int rank, const char *from, char *to, size_t size)
{
    if (rank == 0)
        MPI_Send(from, (int)size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(to, (int)size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static char *map_room(int protection)
{
    char *room = mmap(NULL, ROOM, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    EXPECT(room != MAP_FAILED);
    return room;
}

static void specks_arrive_and_old_ones_go(int rank)
{
    char *out = map_room(PROT_READ | PROT_WRITE);
    char *in = map_room(PROT_READ | PROT_WRITE);
    char *expected = map_room(PROT_READ | PROT_WRITE);

    for (int i = 0; i < CASES; i++) {
        size_t from = roll_below(2) * roll_below(PAGE);
        size_t to = roll_below(2) * roll_below(PAGE);
        size_t size = roll_below(ROOM - PAGE);

        speckle(out);
        speckle(in);
        memcpy(expected, in, ROOM);
        memcpy(expected + to, out + from, size);
        pass(rank, out + from, in + to, size);
        EXPECT(rank == 0 || memcmp(in, expected, ROOM) == 0);
    }
}

/* A write to these pages would crash. */
static void zeros_leave_pages_unwritten(int rank)
{
#ifdef MPICH
    (void)rank;
#else
    pass(rank, map_room(PROT_READ), map_room(PROT_READ), ROOM);
#endif
}

int main(int argc, char **argv)
{
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    specks_arrive_and_old_ones_go(rank);
    zeros_leave_pages_unwritten(rank);
    MPI_Finalize();
    return 0;
}
