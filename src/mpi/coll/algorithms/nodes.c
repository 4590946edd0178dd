#include "mpi/coll/algorithms/nodes.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/core/job.h"
#include "settings/settings.h"

#include <stdlib.h>

/*
 * SimGrid's way to find who shares a host takes P² messages for each communicator. In a larger job
 * we charge nothing, as even its rows and columns would cost each rank hundreds of messages.
 */
enum {
    MOST_RANKS_TO_DISCOVER = 1024
};

static struct map layouts_by_group;

static void number_nodes(struct node_layout *layout)
{
    struct map leader_of_host = {0};

    for (int rank = 0; rank < layout->group->size; rank++) {
        uint32_t host = rank_at(group_process(layout->group, rank))->process.cpu->host;
        void **leader = map_slot(&leader_of_host, &host, sizeof host);

        if (!*leader) {
            layout->leaders[layout->node_count] = rank;
            *leader = &layout->leaders[layout->node_count++];
        }
        int node = (int)((int *)*leader - layout->leaders);
        layout->of_rank[rank] = (struct whereabouts){node, layout->node_starts[node + 1]++};
    }
    map_destroy(&leader_of_host, NULL);
}

static void release_layout(struct comm_part *part)
{
    struct node_layout *nodes = CONTAINER_OF(part, struct node_layout, part);

    /* A rank may be done with a communicator before the next has come, and it is built but once. */
    if (--nodes->references > 0 || nodes->takers % nodes->group->size != 0)
        return;
    map_remove(&layouts_by_group, &nodes->group, sizeof nodes->group);
    group_release(nodes->group);
    free(nodes->leaders);
    free(nodes->node_starts);
    free(nodes->by_node);
    free(nodes->of_rank);
    free(nodes);
}

static struct node_layout *build_layout(struct group *group)
{
    struct node_layout *layout = allocate(1, sizeof *layout);

    *layout = (struct node_layout){
        .part.release = release_layout,
        .group = group_hold(group),
        .is_uniform = true,
        .is_in_runs = true,
        .leaders = allocate(group->size, sizeof(int)),
        .node_starts = allocate_zeroed(group->size + 1, sizeof(int)),
        .by_node = allocate(group->size, sizeof(int)),
        .of_rank = allocate(group->size, sizeof *layout->of_rank),
    };
    number_nodes(layout);
    for (int node = 0; node < layout->node_count; node++) {
        layout->is_uniform &= layout->node_starts[node + 1] == layout->node_starts[1];
        layout->node_starts[node + 1] += layout->node_starts[node];
    }
    for (int rank = 0; rank < group->size; rank++) {
        struct whereabouts at = layout->of_rank[rank];
        layout->by_node[layout->node_starts[at.node] + at.place] = rank;
        layout->is_in_runs &= layout->node_starts[at.node] + at.place == rank;
    }
    return layout;
}

struct team own_node(const struct node_layout *layout, int rank)
{
    struct whereabouts at = layout->of_rank[rank];
    int start = layout->node_starts[at.node];

    return (struct team){.size = layout->node_starts[at.node + 1] - start,
                         .rank = at.place,
                         .first = start,
                         .stride = 1,
                         .members = layout->by_node};
}

struct team across_nodes(const struct node_layout *layout, int rank)
{
    struct whereabouts at = layout->of_rank[rank];

    return (struct team){.size = layout->node_count,
                         .rank = at.node,
                         .first = at.place,
                         .stride = at.place == 0 ? 1 : layout->node_starts[1],
                         .members = at.place == 0 ? layout->leaders : layout->by_node};
}

/* Only the time of these messages matters. */
static void plan_discovery(struct schedule *schedule, const struct node_layout *layout,
                           struct team everyone)
{
    size_t size = (everyone.size + 1) * sizeof(int);
    char *room = memset(plan_memory(schedule, size), 0, size);
    struct blocks own = {.each = buffer_of_bytes(room, sizeof(int))};
    struct blocks all = blocks_of(buffer_of_bytes(room + sizeof(int), sizeof(int)), everyone.size);
    struct team node = own_node(layout, everyone.rank);

    allgather_shifted(schedule, &(struct task){everyone, 0, own, .recv = all});
    all.total = layout->node_count * all.each.count;
    if (node.rank == 0)
        allgather_shifted(schedule,
                          &(struct task){across_nodes(layout, everyone.rank), 0, own, .recv = all});
    bcast_scatter_ring(schedule, &(struct task){node, 0, own, .recv = own});
    all.total = everyone.size * all.each.count;
    gather_linear(schedule, &(struct task){everyone, 0, own, .recv = all});
    bcast_binomial(schedule, &(struct task){everyone, 0, own, .recv = own});
}

const struct node_layout *nodes_of(struct schedule *schedule, const struct task *task)
{
    struct comm *comm = schedule->comm;

    if (comm->nodes)
        return comm->nodes;

    void **shared = map_slot(&layouts_by_group, &comm->group, sizeof comm->group);
    if (!*shared)
        *shared = build_layout(comm->group);
    comm->nodes = *shared;
    comm->nodes->references++;
    comm->nodes->takers++;
    if (settings.times_host_discovery && comm->size <= MOST_RANKS_TO_DISCOVER &&
        rank_at(0)->job->group->size <= MOST_RANKS_TO_DISCOVER)
        plan_discovery(schedule, comm->nodes, task->team);
    return comm->nodes;
}
