/* Partitioned operations, and accesses to files. No real file is touched. */
#include "mpi/calls/point_to_point.h"
#include "mpi/io/file.h"
#include "mpi/p2p/partitioned.h"
#include "replay/play/player.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_PARTITIONS = 1 << 22
};

void play_partitioned(struct player *player, struct action *action)
{
    struct rank *self = player->self;
    bool is_send = strcmp(action->name, "psend") == 0;
    struct envelope peer = messages_read_envelope(player, action, false);
    int partitions = (int)action_integer(action, "a number of partitions", 0, MOST_PARTITIONS);
    MPI_Count bytes = action_count(action);
    struct buffer all = action_buffer(action, partitions * bytes, datatype_of(MPI_BYTE));
    struct comm *world = player_world(player);
    MPI_Request handle = MPI_REQUEST_NULL;

    player_enter(player, action, is_send ? "MPI_Psend_init" : "MPI_Precv_init");

    /* The two sides pair up by their context, among ranks of the world. */
    struct comm *comm = comm_allocate(self, peer.context, world->group, NULL);
    int error = is_send ? mpi_psend_init(self, all.address, partitions, bytes, all.type,
                                         peer.source, peer.tag, comm, &handle)
                        : mpi_precv_init(self, all.address, partitions, bytes, all.type,
                                         peer.source, peer.tag, comm, &handle);
    comm_release(comm);
    player_check(player, action, error);
    requests_add(player, action, handle_object(handle, HANDLE_REQUEST), handle, COLLECTIVE_KEY);
}

void play_partition(struct player *player, struct action *action)
{
    bool is_ready = strcmp(action->name, "pready") == 0;
    struct request *request = requests_read(player, action);
    int partition = (int)action_integer(action, "a partition", 0, MOST_PARTITIONS);

    player_enter(player, action, is_ready ? "MPI_Pready" : "MPI_Parrived");
    player_check(player, action,
                 is_ready ? mpi_pready(player->self, partition, request)
                          : partition_await(player->self, request, partition));
}

void play_file_access(struct player *player, struct action *action)
{
    bool is_write = strcmp(action->name, "file_write") == 0;
    MPI_Count bytes = action_integer(action, "a number of bytes", 0, LONG_MAX / 2);
    char name[PATH_MAX];

    action_name(action, name, sizeof name);
    player_enter(player, action, is_write ? "MPI_File_iwrite" : "MPI_File_iread");
    thread_catch_up(&player->self->process.thread);
    requests_add(player, action, file_occupy_disk(player->self, name, bytes, is_write), NULL,
                 COLLECTIVE_KEY);
}
