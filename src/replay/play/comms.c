/* The communicators that a trace defines. What it took to make them is in lines of its own. */
#include "base/memory.h"
#include "mpi/comm/topology.h"
#include "replay/play/player.h"
#include "settings/settings.h"

#include <limits.h>
#include <stdlib.h>

struct group *comms_read_group(struct action *action)
{
    long long ranks = (long long)settings.rank_count;
    struct group_builder builder = {0};
    long long size = 0;

    for (long long runs = action_integer(action, "a number of runs", 0, ranks); runs > 0; runs--) {
        long long first = action_integer(action, "a rank", 0, ranks - 1);
        long long count = action_integer(action, "a number of ranks", 1, ranks - size);
        long long stride = action_integer(action, "a stride", -ranks, ranks);
        long long last = first + (count - 1) * stride;
        if (last < 0 || last >= ranks || (count > 1 && stride == 0))
            source_refuse(action->rank, "the communicator holds ranks that the trace lacks");
        group_builder_add_run(&builder, (int)first, (int)count, (int)stride);
        size += count;
    }
    return size > 0 ? group_build(&builder) : NULL;
}

static int *read_ranks(struct action *action, int size, int *count)
{
    *count = (int)action_integer(action, "a number of neighbours", 0, MOST_RANKS);

    int *ranks = allocate((size_t)*count + 1, sizeof *ranks);
    for (int i = 0; i < *count; i++) {
        int rank = (int)action_integer(action, "a neighbour", TRACE_PROC_NULL, size - 1);
        ranks[i] = rank < 0 ? MPI_PROC_NULL : rank;
    }
    return ranks;
}

static void free_ranks(struct topology *topology)
{
    free((void *)topology->neighbours.sources);
    free((void *)topology->neighbours.destinations);
}

static struct topology *read_topology(struct action *action, int size)
{
    struct topology *topology = allocate(1, sizeof *topology);
    struct neighbours *neighbours = &topology->neighbours;

    *topology = (struct topology){.kind = MPI_DIST_GRAPH, .tidy = free_ranks};
    neighbours->is_cartesian = action_integer(action, "a kind of topology", false, true);
    neighbours->sources = read_ranks(action, size, &neighbours->source_count);
    neighbours->destinations = read_ranks(action, size, &neighbours->destination_count);
    if (neighbours->is_cartesian &&
        (neighbours->source_count != neighbours->destination_count || neighbours->source_count % 2))
        source_refuse(action->rank, "a grid has two neighbours in each dimension");
    return topology;
}

static long long read_number(struct action *action)
{
    return action_integer(action, "a communicator", 1, LONG_MAX / 2);
}

void play_comm(struct player *player, struct action *action)
{
    long long number = read_number(action);
    unsigned context = (unsigned)action_integer(action, "a context", 0, UINT_MAX);
    unsigned first_tag = (unsigned)action_integer(action, "a tag", 0, INT_MAX);
    struct group *group = comms_read_group(action);
    struct group *remote = comms_read_group(action);
    void **slot = map_slot(&player->comms, &number, sizeof number);

    if (*slot)
        source_refuse(action->rank, "communicator %lld exists already", number);
    if (!group || group_rank(group, action->rank) == MPI_UNDEFINED)
        source_refuse(action->rank, "the rank is not in its own communicator");

    struct comm *comm = comm_allocate(player->self, context, group, remote);
    group_release(group);
    if (remote)
        group_release(remote);
    comm->collectives_begun = first_tag;
    action_finish(action);
    *slot = comm;
}

static struct comm *with_number(struct player *player, const struct action *action,
                                long long number)
{
    struct comm *comm = map_get(&player->comms, &number, sizeof number);

    if (!comm)
        source_refuse(action->rank, "there is no communicator %lld", number);
    return comm;
}

void play_neighbours(struct player *player, struct action *action)
{
    struct comm *comm = with_number(player, action, read_number(action));

    if (comm->topology)
        source_refuse(action->rank, "the communicator has its neighbours already");
    topology_attach(comm, read_topology(action, comm->size));
    action_finish(action);
}

void play_forget(struct player *player, struct action *action)
{
    long long number = read_number(action);

    action_finish(action);
    comm_release(with_number(player, action, number));
    map_remove(&player->comms, &number, sizeof number);
}

struct comm *comms_find(struct player *player, const struct action *action)
{
    long long number = action->options[OPTION_COMM];

    return number ? with_number(player, action, number) : player_world(player);
}

static void release(void *comm)
{
    comm_release(comm);
}

void comms_conclude(struct player *player)
{
    map_destroy(&player->comms, release);
}
