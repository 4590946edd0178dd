/*
 * tangle SEED PHASES [KIND]: phases of uneven work, each with a way to wait drawn by lot, or with
 * only the one named. No outcome depends on timing, so any network gives the same dependencies.
 */
#include <mpi.h>
#include <smpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_BYTES = 1 << 19,
    PARTITIONS = 4,
    MOST_FLOPS = 2000000
};

static int rank, size, next, previous, phase, bytes;
static uint64_t shared_state, own_state;
static char *outgoing, *incoming;
static MPI_Win window, flags;
static volatile int *flag;
static MPI_File file;

static int draw(uint64_t *state, int limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)limit);
}

static void work(void)
{
    smpi_execute_flops(draw(&own_state, MOST_FLOPS));
}

static void exchange(void)
{
    MPI_Request requests[2];

    MPI_Irecv(incoming, bytes, MPI_BYTE, previous, 0, MPI_COMM_WORLD, &requests[0]);
    work();
    MPI_Issend(outgoing, bytes, MPI_BYTE, next, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void talk_to_self(void)
{
    MPI_Request request;

    MPI_Sendrecv(outgoing, bytes, MPI_BYTE, rank, 0, incoming, bytes, MPI_BYTE, rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Isend(outgoing, bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
    MPI_Recv(incoming, bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void broadcast(void)
{
    MPI_Bcast(incoming, bytes, MPI_BYTE, draw(&shared_state, size), MPI_COMM_WORLD);
}

static void access_next(void)
{
    int kind = draw(&own_state, 3);

    if (kind == 0)
        MPI_Put(outgoing, bytes, MPI_BYTE, next, 0, bytes, MPI_BYTE, window);
    else if (kind == 1)
        MPI_Get(incoming, bytes, MPI_BYTE, next, 0, bytes, MPI_BYTE, window);
    else
        MPI_Accumulate(outgoing, bytes, MPI_BYTE, next, 0, bytes, MPI_BYTE, MPI_BOR, window);
}

static void fence(void)
{
    MPI_Win_fence(0, window);
    work();
    access_next();
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
}

static void open_epochs(void)
{
    MPI_Group world, origin, target;

    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &previous, &origin);
    MPI_Group_incl(world, 1, &next, &target);
    MPI_Win_post(origin, 0, window);
    work();
    MPI_Win_start(target, 0, window);
    access_next();
    MPI_Win_complete(window);
    MPI_Group_free(&world);
    MPI_Group_free(&origin);
    MPI_Group_free(&target);
}

static void post_and_wait(void)
{
    open_epochs();
    MPI_Win_wait(window);
}

static void post_and_test(void)
{
    open_epochs();
    for (int is_over = 0; !is_over;)
        MPI_Win_test(window, &is_over);
}

/* Rank 0 has the lock before rank 1 asks for it, and holds it for long enough to be waited for. */
static void contend(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, size - 1, 0, window);
        MPI_Ssend(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        smpi_execute_flops(MOST_FLOPS);
    } else if (rank == 1) {
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, size - 1, 0, window);
        work();
    }
    if (rank < 2) {
        MPI_Put(outgoing, bytes, MPI_BYTE, size - 1, 0, bytes, MPI_BYTE, window);
        MPI_Win_unlock(size - 1, window);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void get_by_request(void)
{
    MPI_Request request;

    MPI_Win_lock_all(0, window);
    MPI_Rget(incoming, bytes, MPI_BYTE, next, 0, bytes, MPI_BYTE, window, &request);
    work();
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    MPI_Win_unlock_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void spin_on_flag(void)
{
    MPI_Accumulate(&phase, 1, MPI_INT, next, 0, 1, MPI_INT, MPI_REPLACE, flags);
    MPI_Win_flush(next, flags);
    while (*flag < phase)
        MPI_Win_sync(flags);
}

static void send_partitions(void)
{
    MPI_Request requests[2];
    int has_arrived = draw(&own_state, 2);

    MPI_Precv_init(incoming, PARTITIONS, bytes / PARTITIONS, MPI_BYTE, previous, 0, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &requests[0]);
    MPI_Psend_init(outgoing, PARTITIONS, bytes / PARTITIONS, MPI_BYTE, next, 0, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &requests[1]);
    MPI_Start(&requests[1]);
    for (int partition = 0; partition < PARTITIONS; partition++) {
        if (partition == 1)
            MPI_Start(&requests[0]);
        smpi_execute_flops(draw(&own_state, MOST_FLOPS / PARTITIONS));
        MPI_Pready(partition, requests[1]);
    }
    while (!has_arrived)
        MPI_Parrived(requests[0], PARTITIONS - 1, &has_arrived);
    work();
    MPI_Waitall(2, requests,
                MPI_STATUSES_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* One rank at a time, as the network would else decide who shares the disk with whom. */
static void use_file(void)
{
    MPI_Request request;

    if (rank == draw(&shared_state, size)) {
        MPI_File_iwrite_at(file, 0, outgoing, bytes, MPI_BYTE, &request);
        work();
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
        MPI_File_read_at(file, 0, incoming, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void test_all(void)
{
    MPI_Request requests[2];

    MPI_Isend(outgoing, bytes, MPI_BYTE, next, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(incoming, bytes, MPI_BYTE, previous, 0, MPI_COMM_WORLD, &requests[1]);
    for (int is_over = 0; !is_over;) /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
        MPI_Testall(2, requests, &is_over, MPI_STATUSES_IGNORE);
}

static void probe_and_nap(void)
{
    MPI_Request request;
    int is_there = 0;

    MPI_Isend(outgoing, bytes, MPI_BYTE, next, 0, MPI_COMM_WORLD, &request);
    for (;; usleep(1)) {
        MPI_Iprobe(previous, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
        if (is_there)
            break;
    }
    MPI_Recv(incoming, bytes, MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static const struct {
    const char *name;
    void (*run)(void);
} kinds[] = {
    {"exchange", exchange},   {"self", talk_to_self},      {"broadcast", broadcast},
    {"fence", fence},         {"post", post_and_wait},     {"lock", contend},
    {"rget", get_by_request}, {"parts", send_partitions},  {"file", use_file},
    {"test", test_all},       {"win_test", post_and_test}, {"probe", probe_and_nap},
    {"flag", spin_on_flag},
};

static void open_all(void)
{
    char *exposed = NULL;

    outgoing = calloc(MOST_BYTES, 1);
    incoming = calloc(MOST_BYTES, 1);
    MPI_Win_allocate(MOST_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
    MPI_Win_allocate(sizeof *flag, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flag, &flags);
    *flag = 0;
    MPI_File_open(MPI_COMM_WORLD, "tangle = data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                  &file);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, flags);
}

static void close_all(void)
{
    MPI_Win_unlock_all(flags);
    MPI_File_close(&file);
    MPI_Win_free(&flags);
    MPI_Win_free(&window);
    free(incoming);
    free(outgoing);
}

int main(int argc, char **argv)
{
    const int kind_count = sizeof kinds / sizeof *kinds;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    shared_state = strtoul(argv[1], NULL, 10);
    own_state = shared_state * 1000 + (uint64_t)rank;
    open_all();
    for (phase = 1; phase <= strtol(argv[2], NULL, 10); phase++) {
        int kind = draw(&shared_state, kind_count);

        while (argc > 3 && strcmp(kinds[kind].name, argv[3]) != 0)
            kind = (kind + 1) % kind_count;
        bytes = MOST_BYTES >> 2 * draw(&shared_state, 6);
        work();
        kinds[kind].run();
    }
    close_all();
    return MPI_Finalize();
}
