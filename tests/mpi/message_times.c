/*
 * Times worked by hand from docs/timing.md, in microseconds. Each rank has its own host.
 * Ranks: 4
 * Options: --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 --map-by node
 *   --cfg=orrery/like:simgrid
 * Not portable: it checks simulated times.
 */
#include "times.h"

#include <unistd.h>

enum {
    MB = 1000000
};

static char *out, *in;

static void pass(int bytes, int (*send)(const void *, int, MPI_Datatype, int, int, MPI_Comm))
{
    if (rank == 0)
        send(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(in, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* latency factor × 100 + (bytes + 16) / (bandwidth factor × 100) */
static void one_message(void)
{
    static const struct {
        int bytes;
        double arrival, send_end;
    } cases[] = {
        {0, 201.6640, 0},    {241, 204.6317, 0},    {242, 202.9716, 0},
        {1000, 224.7387, 0}, {65456, 1287.0194, 0}, {MB, 11794.9795, 11794.9795},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        line_up();
        pass(cases[i].bytes, MPI_Send);
        EXPECT_TIME(rank == 1 ? cases[i].arrival : rank == 0 ? cases[i].send_end : 0);
    }
    line_up();
    pass(1000, MPI_Ssend);
    EXPECT_TIME(rank < 2 ? 224.7387 : 0);
}

static void a_transfer_waits_for_its_receive(void)
{
    line_up();
    if (rank == 1)
        usleep(10000);
    pass(1000, MPI_Send);
    EXPECT_TIME(rank == 1 ? 10224.7387 : 0);
}

static void acknowledgements_slow_the_other_direction(void)
{
    line_up();
    MPI_Sendrecv(out, MB, MPI_BYTE, rank ^ 1, 0, in, MB, MPI_BYTE, rank ^ 1, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    EXPECT_TIME(12326.5105);
}

/* Rank 1 runs first in real time, but rank 3 sends first in simulated time. */
static void wildcards_follow_simulated_time(void)
{
    MPI_Status status;

    line_up();
    for (int source = 3; source > 0 && rank == 0; source--) {
        MPI_Recv(in, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        EXPECT(status.MPI_SOURCE == source);
    }
    if (rank > 0) {
        smpi_execute_flops((4 - rank) * 1e6);
        MPI_Send(out, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
    EXPECT_TIME(rank == 0 ? 3201.6640 : (4 - rank) * 1000);
}

static void each_failed_test_costs_more(void)
{
    static const double ends[] = {100, 300, 600, 1000};
    MPI_Request request = MPI_REQUEST_NULL;
    int flag = 0;

    line_up();
    MPI_Irecv(in, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
    for (int i = 0; i < 4; i++) {
        MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
        EXPECT_TIME(ends[i]);
    }
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void a_probe_sees_a_message_as_it_is_posted(void)
{
    line_up();
    if (rank == 0)
        usleep(5000);
    if (rank == 1)
        MPI_Probe(0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT_TIME(rank < 2 ? 5000 : 0);
    pass(0, MPI_Send);
}

static void expect_last_to_end_at(double microseconds)
{
    double end = (MPI_Wtime() - origin) * 1e6;

    line_up();
    MPI_Allreduce(MPI_IN_PLACE, &end, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    EXPECT(fabs(end - microseconds) < 5e-3);
    line_up();
}

/* These are the times that SimGrid 3.32 gives. */
static void default_collectives(void)
{
    MPI_Comm all = MPI_COMM_WORLD;
    MPI_Request request = MPI_REQUEST_NULL;

    line_up();
    MPI_Barrier(all);
    expect_last_to_end_at(404.1161);
    MPI_Bcast(in, MB, MPI_BYTE, 0, all);
    expect_last_to_end_at(23589.9590);
    MPI_Gather(out, MB, MPI_BYTE, in, MB, MPI_BYTE, 0, all);
    expect_last_to_end_at(33056.2186);
    MPI_Allreduce(out, in, MB, MPI_BYTE, MPI_BOR, all);
    expect_last_to_end_at(56646.1776);
    MPI_Allgather(out, MB, MPI_BYTE, in, MB, MPI_BYTE, all);
    expect_last_to_end_at(34650.8115);
    MPI_Alltoall(out, MB, MPI_BYTE, in, MB, MPI_BYTE, all);
    expect_last_to_end_at(36979.5315);
    MPI_Reduce_scatter_block(out, in, MB, MPI_BYTE, MPI_BOR, all);
    expect_last_to_end_at(161786.4820);
    MPI_Scan(out, in, MB, MPI_BYTE, MPI_BOR, all);
    expect_last_to_end_at(33056.2186);

    /* A non-blocking collective progresses while the ranks compute. */
    MPI_Ibcast(in, MB, MPI_BYTE, 0, all, &request);
    usleep(20000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_last_to_end_at(23589.9590);
}

int main(void)
{
    join();
    out = calloc(size, MB);
    in = calloc(size, MB);
    one_message();
    a_transfer_waits_for_its_receive();
    acknowledgements_slow_the_other_direction();
    wildcards_follow_simulated_time();
    each_failed_test_costs_more();
    a_probe_sees_a_message_as_it_is_posted();
    default_collectives();
    free(out);
    free(in);
    return MPI_Finalize();
}
