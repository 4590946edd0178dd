/*
 * Eager sends and overheads, worked by hand. 1000 bytes travel for 224.7387 us.
 * Ranks: 2
 * Options: --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 --map-by node
 *          --cfg=smpi/async-small-thresh:1001 --cfg=smpi/os:0:10e-6:1e-9
 *          --cfg=smpi/ois:0:5e-6:0 --cfg=smpi/or:0:40e-6:4e-9 --cfg=smpi/test:0
 * Not portable: it checks simulated times.
 */
#include "../ranks/expect.h"

#include <unistd.h>

#define EXPECT_TIME(microseconds) EXPECT(fabs(MPI_Wtime() * 1e6 - (microseconds)) < 5e-3)

static char data[2][1000];

static void send(void)
{
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Send(data[0], 1000, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    EXPECT_TIME(11);
    usleep(1000);
    for (int i = 0; i < 2; i++) {
        MPI_Isend(data[0], 1000, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    EXPECT_TIME(1021);
    sleep(100);
    MPI_Send(data[0], 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
}

static void receive(void)
{
    MPI_Request requests[2];
    int flag = 0;

    MPI_Recv(data[0], 1000, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT_TIME(11 + 224.7387 + 44);

    /* Both have arrived by then, so only their overheads remain. */
    usleep(10000);
    for (int i = 0; i < 2; i++)
        MPI_Irecv(data[i], 1000, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    EXPECT_TIME(10279.7387 + 2 * 44);

    /* Tests that cost nothing must still get to the end of a long wait, and not far past it. */
    MPI_Irecv(data[0], 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, requests);
    while (!flag)
        MPI_Test(requests, &flag, MPI_STATUS_IGNORE);
    EXPECT(MPI_Wtime() > 100 && MPI_Wtime() < 100.02);
}

int main(void)
{
    join();
    if (rank == 0)
        send();
    else
        receive();
    return MPI_Finalize();
}
