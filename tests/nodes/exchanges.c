/* exchanges NAME: a few ways to move 984 bytes. The job's time is the result. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    BYTES = 984,
    MOST_RANKS = 8
};

#define WORLD MPI_COMM_WORLD

static int rank, size;
static int out[MOST_RANKS][BYTES / sizeof(int)], in[MOST_RANKS][BYTES / sizeof(int)];

/* Rank 0 sends, and rank 1 does as `await` does with its receive. */
static void send_to(void (*await)(MPI_Request *request))
{
    MPI_Request request = MPI_REQUEST_NULL;

    if (rank == 0) {
        MPI_Send(out, BYTES, MPI_BYTE, 1, 0, WORLD);
        return;
    }
    MPI_Irecv(in, BYTES, MPI_BYTE, 0, 0, WORLD, &request);
    await(&request);
}

static void sleep_and_wait(MPI_Request *request)
{
    usleep(1000);
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void test_half_way(MPI_Request *request)
{
    int flag = 0;

    usleep(500);
    MPI_Test(request, &flag, MPI_STATUS_IGNORE);
    usleep(500);
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void spin(MPI_Request *request)
{
    for (int flag = 0; !flag;)
        MPI_Test(request, &flag, MPI_STATUS_IGNORE);
}

static void test_between_sleeps(MPI_Request *request)
{
    for (int flag = 0; !flag;) {
        usleep(1000);
        MPI_Test(request, &flag, MPI_STATUS_IGNORE);
    }
}

/* Rank 0 sends at 100 us, and rank 1 probes after each of its sleeps. */
static void probe_between_sleeps(unsigned microseconds, int meets_first)
{
    if (rank == 0) {
        usleep(100);
        MPI_Send(out, BYTES, MPI_BYTE, 1, 0, WORLD);
    }
    if (meets_first)
        MPI_Barrier(WORLD);
    if (rank == 0)
        return;
    for (int flag = 0; !flag;) {
        if (microseconds > 0)
            usleep(microseconds);
        MPI_Iprobe(0, 0, WORLD, &flag, MPI_STATUS_IGNORE);
    }
    MPI_Recv(in, BYTES, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void forget(MPI_Request *request)
{
    MPI_Request_free(request);
    usleep(1000);
}

static void burst(void)
{
    for (int i = 0; i < 3; i++) {
        if (rank == 0)
            MPI_Send(out, BYTES, MPI_BYTE, 1, 0, WORLD);
        else
            MPI_Recv(in, BYTES, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

/* The sender overwrites its data long before they are received. */
static void send_buffered(void)
{
    static char room[BYTES + MPI_BSEND_OVERHEAD];

    if (rank == 0) {
        MPI_Buffer_attach(room, sizeof room);
        out[0][0] = 7;
        MPI_Bsend(out, BYTES, MPI_BYTE, 1, 0, WORLD);
        out[0][0] = 0;
        usleep(500);
        return;
    }
    usleep(1000);
    MPI_Recv(in, BYTES, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    if (in[0][0] != 7)
        MPI_Abort(WORLD, 3);
}

static void gather_by_hand(void)
{
    MPI_Request requests[MOST_RANKS];

    if (rank > 0) {
        MPI_Send(out, BYTES, MPI_BYTE, 0, 0, WORLD);
        return;
    }
    for (int peer = 1; peer < size; peer++)
        MPI_Irecv(in[peer], BYTES, MPI_BYTE, peer, 0, WORLD, &requests[peer - 1]);
    MPI_Waitall(size - 1, requests, MPI_STATUSES_IGNORE);
}

/* From the lower half of the ranks to the upper. One side has every other int. */
static void send_strided(int packs)
{
    MPI_Datatype strided = MPI_DATATYPE_NULL;
    int ints = BYTES / sizeof(int);
    int sends = rank < size / 2;

    MPI_Type_vector(ints, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);

    MPI_Datatype type = sends == packs ? strided : MPI_INT;
    int count = sends == packs ? 1 : ints;
    if (sends)
        MPI_Send(out, count, type, rank + size / 2, 0, WORLD);
    else
        MPI_Recv(in, count, type, rank - size / 2, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&strided);
}

static void pack_locally(void)
{
    int position = 0;

    MPI_Pack(out, BYTES, MPI_BYTE, in, BYTES, &position, WORLD);
}

/* From the lower half of the ranks to the upper. */
static void send_all_buffered(void)
{
    static char room[BYTES + MPI_BSEND_OVERHEAD];

    MPI_Buffer_attach(room, sizeof room);
    if (rank < size / 2)
        MPI_Bsend(out, BYTES, MPI_BYTE, rank + size / 2, 0, WORLD);
    else
        MPI_Recv(in, BYTES, MPI_BYTE, rank - size / 2, 0, WORLD, MPI_STATUS_IGNORE);
}

/* Rank 0 says whether it has to wait for rank 1, which is outside MPI. */
static void reach_sleeper(int puts_data)
{
    MPI_Win window = MPI_WIN_NULL;

    MPI_Win_create(in, BYTES, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    MPI_Barrier(WORLD);

    double start = MPI_Wtime();
    if (rank == 0) {
        usleep(100);
        if (puts_data)
            MPI_Put(out, 4, MPI_BYTE, 1, 0, 4, MPI_BYTE, window);
        else
            MPI_Get(out, 4, MPI_BYTE, 1, 0, 4, MPI_BYTE, window);
        MPI_Win_flush(1, window);
        puts(MPI_Wtime() - start < 500e-6 ? "at once" : "after the sleep");
    } else {
        usleep(1000);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static void overlap_barrier(void)
{
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Ibarrier(WORLD, &request);
    sleep_and_wait(&request);
}

static void exchange(const char *name)
{
    if (strcmp(name, "overlap") == 0)
        send_to(sleep_and_wait);
    else if (strcmp(name, "tested") == 0)
        send_to(test_half_way);
    else if (strcmp(name, "spin") == 0)
        send_to(spin);
    else if (strcmp(name, "tested_seldom") == 0)
        send_to(test_between_sleeps);
    else if (strcmp(name, "probed_seldom") == 0 || strcmp(name, "met_and_probed") == 0)
        probe_between_sleeps(1000, name[0] == 'm');
    else if (strcmp(name, "probed") == 0)
        probe_between_sleeps(0, 0);
    else if (strcmp(name, "forgotten") == 0)
        send_to(forget);
    else if (strcmp(name, "burst") == 0)
        burst();
    else if (strcmp(name, "buffered") == 0)
        send_buffered();
    else if (strcmp(name, "gather") == 0)
        gather_by_hand();
    else if (strcmp(name, "pack") == 0 || strcmp(name, "unpack") == 0)
        send_strided(name[0] == 'p');
    else if (strcmp(name, "pack_locally") == 0)
        pack_locally();
    else if (strcmp(name, "all_buffered") == 0)
        send_all_buffered();
    else if (strcmp(name, "put") == 0 || strcmp(name, "get") == 0)
        reach_sleeper(name[0] == 'p');
    else if (strcmp(name, "ibarrier") == 0)
        overlap_barrier();
    else if (strcmp(name, "allreduce") == 0)
        MPI_Allreduce(out, in, BYTES / sizeof(int), MPI_INT, MPI_SUM, WORLD);
    else if (strcmp(name, "alltoall") == 0)
        MPI_Alltoall(out, BYTES, MPI_BYTE, in, BYTES, MPI_BYTE, WORLD);
    else
        MPI_Abort(WORLD, 2);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    exchange(argv[1]);
    return MPI_Finalize();
}
