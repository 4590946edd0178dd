/*
 * Times of file accesses, worked by hand, in milliseconds. The ranks send no message: rank r is on
 * host r / 2 of disks.xml.
 * Ranks: 8
 * Platform: disks.xml
 * Options: --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 --map-by core
 * Not portable: it checks simulated times.
 */
#include "../ranks/expect.h"

enum {
    MB = 1000000
};

static char data[2 * MB];
static MPI_File file;
static double origin;

static void expect_time(double milliseconds)
{
    EXPECT_NEAR((MPI_Wtime() - origin) * 1e3, milliseconds);
}

static void line_up(void)
{
    origin += 1;
    smpi_execute_flops((origin - MPI_Wtime()) * 1e9);
}

/* The disks of ranks 0 and 2 are apart. Ranks 4 and 6 share 1 GB/s, after 0.1 ms. */
static void equal_writes(void)
{
    line_up();
    if (rank % 2 == 0) {
        MPI_File_write_at(file, 0, data, 2 * MB, MPI_BYTE, MPI_STATUS_IGNORE);
        expect_time(rank < 4 ? 200 : 4.1);
    }
}

/* Alone, the read takes 50 ms and the write 100. Each goes at half speed until the read ends. */
static void read_beside_write(void)
{
    line_up();
    if (rank == 0)
        MPI_File_read_at(file, 0, data, MB, MPI_BYTE, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_File_write_at(file, 0, data, MB, MPI_BYTE, MPI_STATUS_IGNORE);
    if (rank < 2)
        expect_time(rank == 0 ? 100 : 150);
}

/* Only the bytes that exist take time, and computation overlaps them. */
static void overlap(void)
{
    MPI_Request request = MPI_REQUEST_NULL;

    line_up();
    if (rank != 2)
        return;
    MPI_File_iread_at(file, MB, data, 2 * MB, MPI_BYTE, &request);
    smpi_execute_flops(30e6);
    expect_time(30);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_time(50);
}

/* Whatever order the ranks really run in, each finds what the one before it in time wrote. */
static void contents_follow_time(void)
{
    int found = -1, turn = size - rank;

    line_up();
    smpi_execute_flops(turn * 1e6);
    MPI_File_read_at(file, 0, &found, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write_at(file, 0, &turn, 1, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT(found == turn - 1);
}

int main(void)
{
    join();
    EXPECT(MPI_File_open(MPI_COMM_SELF, "data.bin", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                         &file) == MPI_SUCCESS);
    equal_writes();
    read_beside_write();
    overlap();
    contents_follow_time();
    MPI_File_close(&file);
    return MPI_Finalize();
}
