/*
 * plots NAME: runs whose explanation is known. On plain.xml with no factors, a billion flops take
 * 1 s, and BYTES take 0.1001 s from one host to another.
 */
#include <mpi.h>
#include <pthread.h>
#include <smpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    ENVELOPE = 16,
    BYTES = 10000000 - ENVELOPE
};

static int rank, size;
static char *data;

static void send_to(int peer, int bytes)
{
    MPI_Send(data, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
}

static void receive_from(int peer, int bytes)
{
    MPI_Recv(data, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Only rank 1 waits for rank 0 itself. All the others wait for rank 1, and rank 3 by polling. */
static void chain(void)
{
    if (rank == 0) {
        smpi_execute_flops(1e9);
        send_to(1, BYTES);
    } else if (rank == 1) {
        receive_from(0, BYTES);
        for (int peer = 2; peer < size; peer++)
            send_to(peer, 0);
    } else {
        for (int is_there = rank != 3; !is_there;)
            MPI_Iprobe(1, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
        receive_from(1, 0);
    }
}

static void master(void)
{
    if (rank > 0)
        smpi_execute_flops(1e9);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* Rank 0 holds a lock for 1 s and a put. Rank 1 asks for it after 0.5 s. */
static void lock(void)
{
    MPI_Win window;

    MPI_Win_create(data, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    if (rank == 1)
        smpi_execute_flops(5e8);
    if (rank < 2) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, window);
        smpi_execute_flops(rank == 0 ? 1e9 : 0);
        MPI_Put(data, BYTES, MPI_BYTE, 2, 0, BYTES, MPI_BYTE, window);
        MPI_Win_unlock(2, window);
    }
    MPI_Win_free(&window);
}

static void self(void)
{
    MPI_Win window;

    MPI_Sendrecv(data, 1000, MPI_BYTE, rank, 0, data + 1000, 1000, MPI_BYTE, rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Win_create(data, 100, 1, MPI_INFO_NULL, MPI_COMM_SELF, &window);
    MPI_Win_fence(0, window);
    MPI_Put(data + 1000, 100, MPI_BYTE, 0, 0, 100, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void file(void)
{
    MPI_File handle;

    MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &handle);
    MPI_File_write(handle, data, 1000000, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&handle);
}

/*
 * Too many calls to keep, of which one is long. Ranks 900 and 17 are the busiest pair, and the
 * first four together send more to the next four.
 */
static void crowd(void)
{
    for (int step = 0; step < 64; step++) {
        smpi_execute_flops(rank == 700 && step == 30 ? 1e8 : 1e6 + 1e6 * ((rank + step) % 2));
        MPI_Sendrecv(data, 0, MPI_BYTE, rank ^ 1, 0, NULL, 0, MPI_BYTE, rank ^ 1, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        smpi_execute_flops(1e5);
        MPI_Barrier(MPI_COMM_SELF);
    }
    if (rank < 4 || rank == 900)
        send_to(rank < 4 ? rank + 4 : 17, rank < 4 ? 2000 : 3000);
    else if (rank < 8 || rank == 17)
        receive_from(rank < 8 ? rank - 4 : 900, 3000);
}

static void *receive_and_work(void *unused)
{
    receive_from(0, BYTES);
    smpi_execute_flops(5e8);
    return unused;
}

/* After 1 s, a message goes to a thread of rank 1, whose main thread does 0.25 s on each side. */
static void relay(void)
{
    pthread_t thread;

    if (rank == 0) {
        smpi_execute_flops(1e9);
        send_to(1, BYTES);
        return;
    }
    pthread_create(&thread, NULL, receive_and_work, NULL);
    smpi_execute_flops(2.5e8);
    pthread_join(thread, NULL);
    smpi_execute_flops(2.5e8);
}

static __attribute__((noinline)) void burn(void)
{
    for (volatile int turn = 0; turn < 50000000; turn++)
        continue;
}

/* The work lies between the end of one turn and the start of the next. */
static void loop(void)
{
    for (int step = 0; step < 6; step++) {
        burn();
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_SELF);
    }
}

static void nothing(void)
{
}

/* Each of these fails after 1 s, while the other ranks wait. */
static void fail(const char *how)
{
    if (rank == 0)
        smpi_execute_flops(1e9);
    if (rank > 0 || strcmp(how, "deadlock") == 0)
        receive_from(0, 0);
    else if (strcmp(how, "abort") == 0)
        MPI_Abort(MPI_COMM_WORLD, 3);
    else if (strcmp(how, "crash") == 0)
        abort();
    else if (strcmp(how, "interrupt") == 0 && mkdir("spinning", 0700) == 0)
        for (volatile int ever = 1; ever;)
            continue;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } plots[] = {{"chain", chain},     {"master", master}, {"lock", lock},
                 {"self", self},       {"file", file},     {"crowd", crowd},
                 {"nothing", nothing}, {"relay", relay},   {"loop", loop}};
    int level = 0;

    MPI_Init_thread(&argc, &argv,
                    strcmp(argv[1], "relay") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    data = calloc(size > 16 ? 4096 : BYTES, 1);
    for (size_t i = 0; i < sizeof plots / sizeof *plots; i++)
        if (strcmp(argv[1], plots[i].name) == 0)
            plots[i].run();
    if (strcmp(argv[1], "fail") == 0)
        fail(argv[2]);
    free(data);
    MPI_Finalize();
    return strcmp(argv[1], "exit") == 0;
}
