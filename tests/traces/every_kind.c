/*
 * Each kind of transfer, on four ranks. No two messages between a pair have the same size, so a
 * reader that pairs the wrong ends sees two sizes.
 */
#include <mpi.h>
#include <pthread.h>
#include <unistd.h>

static char out[1000], in[4][1000];
static int rank, partner;

static void send_on_two_communicators(MPI_Comm other)
{
    MPI_Request requests[4];

    MPI_Isend(out, 1, MPI_CHAR, partner, 5, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, 2, MPI_CHAR, 3 - partner, 5, other, &requests[1]);
    MPI_Send(out, 3, MPI_CHAR, partner, 5, MPI_COMM_WORLD);
    MPI_Recv(in[0], 9, MPI_CHAR, MPI_ANY_SOURCE, 5, other, MPI_STATUS_IGNORE);
    MPI_Irecv(in[1], 9, MPI_CHAR, partner, 5, MPI_COMM_WORLD, &requests[2]);
    MPI_Irecv(in[2], 9, MPI_CHAR, partner, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[3]);
    for (int i = 3; i >= 0; i--)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

static void send_in_rare_ways(void)
{
    MPI_Request requests[2];

    MPI_Irecv(in[0], 9, MPI_CHAR, partner, 6, MPI_COMM_WORLD, requests);
    MPI_Cancel(requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Buffer_attach(in[3], sizeof in[3]);
    MPI_Ibsend(out, 4, MPI_CHAR, partner, 7, MPI_COMM_WORLD, requests);
    MPI_Request_free(requests);
    MPI_Sendrecv(out, 5, MPI_CHAR, partner, 7, in[0], 9, MPI_CHAR, partner, 7, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Recv_init(in[0], 9, MPI_CHAR, partner, 7, MPI_COMM_WORLD, requests);
    MPI_Start(requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    MPI_Request_free(requests);
    MPI_Psend_init(out, 2, 3, MPI_CHAR, partner, 7, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(in[0], 2, 3, MPI_CHAR, partner, 7, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Startall(2, requests);
    MPI_Pready_range(0, 1, requests[0]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void receive_out_of_turn(void)
{
    MPI_Message first;

    MPI_Send(out, 7, MPI_CHAR, partner, 9, MPI_COMM_WORLD);
    MPI_Send(out, 9, MPI_CHAR, partner, 9, MPI_COMM_WORLD);
    MPI_Mprobe(partner, 9, MPI_COMM_WORLD, &first, MPI_STATUS_IGNORE);
    MPI_Recv(in[0], 9, MPI_CHAR, partner, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Mrecv(in[0], 9, MPI_CHAR, &first, MPI_STATUS_IGNORE);
}

static void use_window(MPI_Comm comm)
{
    MPI_Win window;

    MPI_Win_create(in[3], sizeof in[3], 1, MPI_INFO_NULL, comm, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 100, MPI_CHAR, 3 - partner, 0, 100, MPI_CHAR, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Get(in[0], 200, MPI_CHAR, 0, 0, 200, MPI_CHAR, window);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

static void use_file(void)
{
    MPI_File file;
    MPI_Request request;

    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, 300L * rank, out, 300, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_iread_at(file, 300L * rank, in[0], 30, MPI_CHAR, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void *receive_in_thread(void *unused)
{
    MPI_Recv(in[1], 9, MPI_CHAR, partner, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sleep(1);
    return unused;
}

int main(int argc, char **argv)
{
    MPI_Comm reversed;
    MPI_Request request;
    pthread_t thread;
    int level = 0;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    partner = rank ^ 1;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Comm_set_name(reversed, "reversed");
    send_on_two_communicators(reversed);
    send_in_rare_ways();
    receive_out_of_turn();
    MPI_Bcast(in[0], 40, MPI_CHAR, 1, reversed);
    MPI_Iallgather(out, 10, MPI_CHAR, in[0], 10, MPI_CHAR, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    use_window(reversed);
    use_file();
    MPI_Comm_free(&reversed);
    if (argc > 1) {
        pthread_create(&thread, NULL, receive_in_thread, NULL);
        MPI_Ssend(out, 8, MPI_CHAR, partner, 8, MPI_COMM_WORLD);
        pthread_join(thread, NULL);
    }
    return MPI_Finalize();
}
