/* The ways in which programs use MPI, to be recorded and replayed. Arguments choose among them. */
#include <mpi.h>
#include <smpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_RANKS = 16,
    SMALL = 100,
    LARGE = 20000
};

static int rank, size, left, right;
static double out[MOST_RANKS * LARGE], in[MOST_RANKS * LARGE];

static void work(int weight)
{
    smpi_execute_flops(1e5 * (1 + (rank * weight) % 5));
}

/* Only what SimGrid can replay too. */
static void messages(void)
{
    MPI_Request requests[4];

    for (int count = 1; count <= LARGE; count *= 27) {
        work(3);
        MPI_Irecv(in, count, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(in + LARGE, count, MPI_INT, right, 2, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(out, count, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(out, count, MPI_INT, left, 2, MPI_COMM_WORLD, &requests[3]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        work(2);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        if (rank > 0)
            MPI_Recv(in, count, MPI_DOUBLE, left, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank < size - 1)
            MPI_Send(out, count, MPI_DOUBLE, right, 3, MPI_COMM_WORLD);
        MPI_Sendrecv(out, count, MPI_DOUBLE, right, 4, in, count, MPI_DOUBLE, left, 4,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void collectives_on(MPI_Comm comm, MPI_Datatype type, int count)
{
    int counts[MOST_RANKS];
    int same[MOST_RANKS];
    int places[MOST_RANKS];
    int own = 0;
    int members = 0;

    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &members);
    for (int i = 0; i < members; i++) {
        counts[i] = count / (i + 1);
        same[i] = counts[0] / (own + i + 1);
        places[i] = i * count;
    }
    work(1);
    MPI_Bcast(out, count, type, members - 1, comm);
    MPI_Reduce(out, in, count, type, MPI_SUM, members / 2, comm);
    MPI_Allreduce(MPI_IN_PLACE, in, count, type, MPI_SUM, comm);
    MPI_Gather(out, count, type, in, count, type, 0, comm);
    MPI_Gatherv(out, counts[own], type, in, counts, places, type, members - 1, comm);
    work(2);
    MPI_Scatter(out, count, type, in, count, type, 0, comm);
    MPI_Scatterv(out, counts, places, type, in, counts[own], type, 0, comm);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, count, type, comm);
    MPI_Allgatherv(out, counts[own], type, in, counts, places, type, comm);
    MPI_Alltoall(out, count, type, in, count, type, comm);
    MPI_Alltoallv(out, same, places, type, in, same, places, type, comm);
    MPI_Reduce_scatter(out, in, counts, type, MPI_SUM, comm);
    MPI_Scan(out, in, count, type, MPI_SUM, comm);
    MPI_Barrier(comm);
}

static void collectives(void)
{
    collectives_on(MPI_COMM_WORLD, MPI_INT, SMALL);
    collectives_on(MPI_COMM_WORLD, MPI_DOUBLE, LARGE / 2);
}

static void derived(void)
{
    MPI_Datatype triple;

    MPI_Type_contiguous(3, MPI_DOUBLE, &triple);
    MPI_Type_commit(&triple);
    collectives_on(MPI_COMM_WORLD, triple, LARGE / 4);
    MPI_Sendrecv(out, LARGE, triple, right, 0, in, 3 * LARGE, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Reduce_scatter_block(out, in, SMALL, triple, MPI_SUM, MPI_COMM_WORLD);
    MPI_Exscan(out, in, SMALL, triple, MPI_SUM, MPI_COMM_WORLD);
    MPI_Type_free(&triple);
}

static void between_groups(MPI_Comm half)
{
    MPI_Comm both;
    MPI_Comm merged;
    int own = 0;

    MPI_Comm_rank(half, &own);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD,
                         rank % 2 ? size - 2 + size % 2 : size - 1 - size % 2, 9, &both);
    MPI_Bcast(out, LARGE, MPI_DOUBLE, rank % 2 ? 0 : own == 0 ? MPI_ROOT : MPI_PROC_NULL, both);
    MPI_Allgather(out, LARGE, MPI_INT, in, LARGE, MPI_INT, both);
    MPI_Intercomm_merge(both, rank % 2, &merged);
    MPI_Allreduce(out, in, LARGE, MPI_DOUBLE, MPI_MAX, merged);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&both);
}

static void communicators(void)
{
    MPI_Comm half;
    MPI_Comm other;
    MPI_Group group;
    MPI_Request request;

    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    collectives_on(half, MPI_DOUBLE, LARGE / (1 + rank % 2));
    between_groups(half);
    MPI_Comm_group(half, &group);
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 5, &other);
    MPI_Bcast(out, LARGE, MPI_DOUBLE, 0, other);
    MPI_Comm_free(&other);
    MPI_Group_free(&group);
    MPI_Comm_idup(MPI_COMM_WORLD, &other, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    /* Only their communicators tell these two apart. */
    MPI_Isend(out, LARGE, MPI_DOUBLE, right, 0, other, &request);
    MPI_Send(out, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
    MPI_Recv(in, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    work(4);
    MPI_Recv(in, LARGE, MPI_DOUBLE, left, 0, other, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&other);

    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){0}, 0, &other);
    MPI_Neighbor_alltoall(out, LARGE, MPI_DOUBLE, in, LARGE, MPI_DOUBLE, other);
    MPI_Barrier(MPI_COMM_SELF);
    MPI_Comm_free(&other);
    MPI_Comm_free(&half);
}

static void farm(void)
{
    const int turns = 5;
    MPI_Status status;

    for (int i = 0; rank == 0 && i < turns * (size - 1); i++) {
        if (i % 2)
            MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        MPI_Recv(in, LARGE, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        MPI_Ssend(out, SMALL, MPI_DOUBLE, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
    }
    for (int i = 0; rank > 0 && i < turns; i++) {
        work(7 + i);
        MPI_Send(out, rank * 1000, MPI_DOUBLE, 0, i, MPI_COMM_WORLD);
        MPI_Recv(in, SMALL, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void polling(void)
{
    MPI_Request requests[2];
    int index = 0;

    for (int turn = 0; turn < 4; turn++) {
        work(turn + 1);
        MPI_Isend(out, MOST_RANKS * LARGE, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[0]);
        for (int flag = turn != 3; !flag;)
            MPI_Iprobe(left, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
        MPI_Irecv(in, MOST_RANKS * LARGE, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
                  &requests[1]);
        for (int flag = 0; !flag; smpi_execute_flops(50)) {
            if (turn == 0)
                MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
            else if (turn == 1)
                MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE);
            else
                MPI_Test(&requests[1], &flag, MPI_STATUS_IGNORE);
        }
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    }
}

static void lasting(void)
{
    MPI_Request requests[4];

    MPI_Recv_init(in, LARGE, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Ssend_init(out, LARGE, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
#if MPI_VERSION >= 4
    MPI_Allreduce_init(out, in + LARGE, LARGE, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &requests[2]);
#endif
    for (int turn = 0; turn < 3; turn++) {
        MPI_Startall(3, requests);
        MPI_Ibcast(in + 2L * LARGE, LARGE, MPI_DOUBLE, turn % size, MPI_COMM_WORLD, &requests[3]);
        work(turn + 2);
        MPI_Waitall(2, requests + 1, MPI_STATUSES_IGNORE);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    }
    for (int i = 0; i < 3; i++)
        MPI_Request_free(&requests[i]);
}

static void oddities(void)
{
    static char attached[sizeof(double[2 * LARGE])];
    MPI_Request request;
    MPI_Message message;
    void *detached = NULL;
    int bytes = 0;

    MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);

    MPI_Buffer_attach(attached, sizeof attached);
    if (rank == 0)
        MPI_Bsend(out, LARGE, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) {
        usleep(3000);
        MPI_Mprobe(0, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(in, LARGE, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    }
    MPI_Buffer_detach(&detached, &bytes);
    if (rank == 0)
        smpi_execute_flops(1e7);

    MPI_Isend(out, LARGE, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
    MPI_Send(out, LARGE, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Recv(in, LARGE, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void files(void)
{
    MPI_File file;

    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * (MPI_Offset)sizeof out, out, LARGE, MPI_DOUBLE,
                          MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void windows(void)
{
    MPI_Win window;

    MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, LARGE, MPI_DOUBLE, right, 0, LARGE, MPI_DOUBLE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void generalised(void)
{
    MPI_Request request;

    MPI_Grequest_start(NULL, NULL, NULL, NULL, &request);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } habits[] = {{"messages", messages},
                  {"collectives", collectives},
                  {"derived", derived},
                  {"communicators", communicators},
                  {"farm", farm},
                  {"polling", polling},
                  {"lasting", lasting},
                  {"oddities", oddities},
                  {"files", files},
                  {"windows", windows},
                  {"generalised", generalised}};

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    for (int i = 1; i < argc; i++) {
        for (size_t habit = 0; habit < sizeof habits / sizeof *habits; habit++) {
            if (strcmp(argv[i], habits[habit].name) == 0)
                habits[habit].run();
        }
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
