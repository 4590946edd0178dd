/* Programs that meet the limits on the stack and on the address space. */
#include "../ranks/expect.h"

#include <smpi/smpi.h>

static void small(void)
{
    int sum = 0;

    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(sum == (long)size * (size - 1) / 2);
}

static void automatic(void)
{
    const char *mebibytes = getenv("MEBIBYTES");
    size_t bytes = (size_t)atoi(mebibytes ? mebibytes : "1") << 20;
    volatile char array[bytes];

    array[0] = array[bytes - 1] = (char)rank;
    let_others_run();
    EXPECT(array[0] == rank && array[bytes - 1] == rank);
}

static void folded(void)
{
    int bytes = 200 << 20;
    char *block = SMPI_SHARED_MALLOC(bytes);

    MPI_Bcast(block, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    SMPI_SHARED_FREE(block);
    small();
}

static void spawning(void)
{
    MPI_Comm parent, children;

    MPI_Comm_get_parent(&parent);
    if (parent == MPI_COMM_NULL)
        MPI_Comm_spawn("./limited", (char *[]){"spawning", NULL}, 8, MPI_INFO_NULL, 0,
                       MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
    small();
}

PLAY_ONE_OF(SCENARIO(small), SCENARIO(automatic), SCENARIO(folded), SCENARIO(spawning))
