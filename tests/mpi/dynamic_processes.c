/*
 * Spawning, ports, published names and joining.
 * Ranks: 2 5
 * Options: --map-by node
 * Options: --map-by node --cfg=smpi/send-is-detached-thresh:0
 * Not portable: Debian's MPICH is built on UCX, with which it can neither spawn nor connect.
 */
#include "errors.h"

#include <sys/socket.h>
#include <unistd.h>

/* What a child tells its parent. */
struct report {
    int rank, size, application, global;
    char host[MPI_MAX_PROCESSOR_NAME], argument[16];
};

static int global = 1;

static void be_child(MPI_Comm parent, int argc, char **argv)
{
    struct report report = {rank, size, -1, global, "", ""};
    int *application = NULL;
    int value = 0;

    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &application, &value);
    report.application = *application;
    MPI_Get_processor_name(report.host, &value);
    snprintf(report.argument, sizeof report.argument, "%s", argc > 1 ? argv[1] : "none");
    MPI_Send(&report, sizeof report, MPI_BYTE, 0, 0, parent);
    MPI_Comm_disconnect(&parent);
    MPI_Comm_get_parent(&parent);
    EXPECT(parent == MPI_COMM_NULL);
}

static void expect_child(MPI_Comm children, int child, int application, int host,
                         const char *argument)
{
    struct report report;
    int count = 0;

    MPI_Comm_remote_size(children, &count);
    if (rank != 0)
        return;
    MPI_Recv(&report, sizeof report, MPI_BYTE, child, 0, children, MPI_STATUS_IGNORE);
    EXPECT(report.rank == child && report.size == count && report.application == application);
    EXPECT(report.global == 1 && strcmp(report.argument, argument) == 0);
    EXPECT(strtol(report.host + 1, NULL, 10) == host);
}

static void spawn(char *program)
{
    MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
    MPI_Comm children = MPI_COMM_NULL;
    int codes[] = {-1, -1, -1};

    MPI_Comm_spawn(rank == 1 ? program : NULL, MPI_ARGV_NULL, 2, MPI_INFO_NULL, 1, MPI_COMM_WORLD,
                   &children, codes);
    EXPECT(codes[0] == MPI_SUCCESS && codes[1] == MPI_SUCCESS && codes[2] == -1);
    expect_child(children, 0, 0, 100 + size, "none");
    expect_child(children, 1, 0, 101 + size, "none");
    MPI_Comm_disconnect(&children);

    MPI_Info_create(&infos[1]);
    MPI_Info_set(infos[1], "host", "n300, n250");
    MPI_Comm_spawn_multiple(2, (char *[]){program, program},
                            (char **[]){(char *[]){"a b", NULL}, (char *[]){"c", NULL}},
                            (int[]){1, 3}, infos, 0, MPI_COMM_WORLD, &children,
                            MPI_ERRCODES_IGNORE);
    expect_child(children, 0, 0, 102 + size, "a b");
    for (int child = 1; child <= 3; child++)
        expect_child(children, child, 1, child == 2 ? 250 : 300, "c");
    MPI_Comm_disconnect(&children);

    MPI_Info_set(infos[1], "host", "nowhere");
    EXPECT_ERROR(MPI_ERR_SPAWN, MPI_Comm_spawn(program, MPI_ARGV_NULL, 1, infos[1], 0,
                                               MPI_COMM_WORLD, &children, codes));
    EXPECT_ERROR(MPI_ERR_SPAWN, MPI_Comm_spawn("/bin/true", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0,
                                               MPI_COMM_WORLD, &children, codes));
    EXPECT(children == MPI_COMM_NULL && (rank != 0 || codes[0] == MPI_ERR_SPAWN));
    MPI_Info_free(&infos[1]);
}

/* Returns the other's world rank. */
static int greet_and_leave(MPI_Comm pair)
{
    int other = -1;

    MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &other, 1, MPI_INT, 0, 0, pair, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&pair);
    return other;
}

static void serve(void)
{
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm client = MPI_COMM_NULL;
    int sum = 0;

    usleep(1000);
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Publish_name("ocean", MPI_INFO_NULL, port);
    for (int i = 1; i < size; i++) {
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &client);
        sum += greet_and_leave(client);
    }
    EXPECT(sum == size * (size - 1) / 2);
    MPI_Unpublish_name("ocean", MPI_INFO_NULL, port);
    EXPECT_ERROR(MPI_ERR_SERVICE, MPI_Unpublish_name("ocean", MPI_INFO_NULL, port));
    MPI_Barrier(MPI_COMM_WORLD);
    usleep(1000);
    MPI_Close_port(port);
}

static void visit(void)
{
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm server = MPI_COMM_NULL;

    while (MPI_Lookup_name("ocean", MPI_INFO_NULL, port) != MPI_SUCCESS)
        continue;
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &server);
    EXPECT(greet_and_leave(server) == 0);
    MPI_Barrier(MPI_COMM_WORLD);

    /* The port closes during the first try. */
    for (int i = 0; i < 2; i++)
        EXPECT_ERROR(MPI_ERR_PORT,
                     MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &server));
    EXPECT_ERROR(MPI_ERR_NAME, MPI_Lookup_name("ocean", MPI_INFO_NULL, port));
}

/* Ranks share their descriptors, so one can make both ends. */
static void join_by_socket(void)
{
    MPI_Comm pair = MPI_COMM_NULL;
    int ends[2] = {-1, -1};

    EXPECT_ERROR(MPI_ERR_ARG, MPI_Comm_join(-1, &pair));
    EXPECT(rank != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    MPI_Bcast(ends, 2, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank > 1)
        return;
    EXPECT(MPI_Comm_join(ends[rank], &pair) == MPI_SUCCESS);
    EXPECT(recv(ends[rank], &(char){0}, 1, MSG_DONTWAIT) == -1);
    EXPECT(greet_and_leave(pair) == 1 - rank);
    close(ends[rank]);
}

int main(int argc, char **argv)
{
    MPI_Comm parent = MPI_COMM_NULL;

    join();
    MPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL) {
        be_child(parent, argc, argv);
        return MPI_Finalize();
    }
    global = 2;
    let_errors_return();
    spawn(argv[0]);
    if (rank == 0)
        serve();
    else
        visit();
    join_by_socket();
    return MPI_Finalize();
}
