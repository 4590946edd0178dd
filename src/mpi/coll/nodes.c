/* Collectives in two levels: within each host, and between one leader from each. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/coll/algorithms.h"
#include "mpi/coll/internal.h"
#include "mpi/coll/selection.h"

#include <stdlib.h>

/*
 * SimGrid's way to find who shares a host takes P² messages for each communicator. In a larger job
 * we charge nothing, as even its rows and columns would cost each rank hundreds of messages.
 */
enum {
    MOST_RANKS_TO_DISCOVER = 1024
};

/* Shared by all the communicators of one group. */
struct node_layout {
    struct group *group;
    long references;
    int node_count;
    bool is_uniform;
    int *leaders;     /* the lowest rank of each node */
    int *node_starts; /* where each node begins in `by_node`, and where the last ends */
    int *by_node;     /* ranks */
    struct whereabouts {
        int node, place;
    } * of_rank;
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

static struct node_layout *build_layout(struct group *group)
{
    struct node_layout *layout = allocate(1, sizeof *layout);

    *layout = (struct node_layout){
        .group = group_hold(group),
        .is_uniform = true,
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
    }
    return layout;
}

void node_layout_release(struct node_layout *nodes)
{
    if (!nodes || --nodes->references > 0)
        return;
    map_remove(&layouts_by_group, &nodes->group, sizeof nodes->group);
    group_release(nodes->group);
    free(nodes->leaders);
    free(nodes->node_starts);
    free(nodes->by_node);
    free(nodes->of_rank);
    free(nodes);
}

static struct team own_node(const struct node_layout *layout, int rank)
{
    struct whereabouts at = layout->of_rank[rank];
    int start = layout->node_starts[at.node];

    return (struct team){.size = layout->node_starts[at.node + 1] - start,
                         .rank = at.place,
                         .members = layout->by_node + start};
}

static struct team leaders_of(const struct node_layout *layout, int rank)
{
    return (struct team){
        .size = layout->node_count, .rank = layout->of_rank[rank].node, .members = layout->leaders};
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
                          &(struct task){leaders_of(layout, everyone.rank), 0, own, .recv = all});
    bcast_scatter_ring(schedule, &(struct task){node, 0, own, .recv = own});
    all.total = everyone.size * all.each.count;
    gather_linear(schedule, &(struct task){everyone, 0, own, .recv = all});
    bcast_binomial(schedule, &(struct task){everyone, 0, own, .recv = own});
}

/* For a task whose team is the communicator's whole group. */
static const struct node_layout *layout_for(struct schedule *schedule, const struct task *task)
{
    struct comm *comm = schedule->comm;

    if (comm->nodes)
        return comm->nodes;

    void **shared = map_slot(&layouts_by_group, &comm->group, sizeof comm->group);
    if (!*shared)
        *shared = build_layout(comm->group);
    comm->nodes = *shared;
    comm->nodes->references++;
    if (comm->size <= MOST_RANKS_TO_DISCOVER &&
        rank_at(0)->job->group->size <= MOST_RANKS_TO_DISCOVER)
        plan_discovery(schedule, comm->nodes, task->team);
    return comm->nodes;
}

void plan_finding_nodes(struct schedule *schedule, const struct task *task)
{
    layout_for(schedule, task);
}

/* Takes runs of ranks for nodes, as SimGrid does, which is so when ranks fill hosts in order. */
void bcast_by_node(struct schedule *schedule, const struct task *task)
{
    const struct node_layout *layout = layout_for(schedule, task);
    int rank = task->team.rank;
    int per_node = layout->node_starts[1];
    struct task level = {.recv = task->recv};

    if (!layout->is_uniform) {
        plan_within_level(schedule, TUNE_BCAST, task);
        return;
    }
    if (layout->node_count == 1) {
        bcast_binomial(schedule, task);
        return;
    }
    plan_handover(schedule, task->team, task->root, task->recv.each, 0, task->recv.each);
    /* The root is sent its own data again, and its buffer may be read-only. */
    if (rank == task->root && rank != 0)
        level.recv.each = plan_scratch(schedule, &task->recv.each, task->recv.each.count);
    level.team = team_of_range(layout->node_count, rank / per_node, 0, per_node);
    if (rank % per_node == 0)
        bcast_binomial(schedule, &level);
    level.team = team_of_range(per_node, rank % per_node, rank - rank % per_node, 1);
    bcast_binomial(schedule, &level);
}

/* Only for operations that commute. */
void reduce_by_node(struct schedule *schedule, const struct task *task)
{
    enum {
        MOST_BYTES_IN_ORDER = 2048
    };
    const struct node_layout *layout = layout_for(schedule, task);
    const struct buffer *own = &task->send.each;
    int rank = task->team.rank;
    int root_node = layout->of_rank[task->root].node;
    struct task inside = {.team = own_node(layout, rank), .send = task->send};

    if (layout->node_count == 1 && buffer_bytes(own) > MOST_BYTES_IN_ORDER) {
        reduce_4nomial(schedule, task);
        return;
    }
    if (inside.team.rank == 0)
        inside.recv.each =
            rank == task->root ? task->recv.each : plan_scratch(schedule, own, own->count);
    if (layout->node_count == 1)
        reduce_in_order(schedule, &inside);
    else
        plan_within_level(schedule, TUNE_REDUCE, &inside);
    if (inside.team.rank == 0 && layout->node_count > 1)
        plan_within_level(
            schedule, TUNE_REDUCE,
            &(struct task){leaders_of(layout, rank), root_node, inside.recv, .recv = inside.recv});
    plan_handover(schedule, task->team, layout->leaders[root_node], inside.recv.each, task->root,
                  task->recv.each);
}

/* Only for operations that commute. */
void allreduce_by_node(struct schedule *schedule, const struct task *task)
{
    const struct node_layout *layout = layout_for(schedule, task);
    struct task inside = {own_node(layout, task->team.rank), 0, task->send, .recv = task->recv};

    if (task->send.each.count == 0)
        return;
    plan_within_level(schedule, TUNE_ALLREDUCE, &inside);
    if (inside.team.rank == 0)
        allreduce_doubling(schedule, &(struct task){leaders_of(layout, task->team.rank), 0,
                                                    task->recv, .recv = task->recv});
    plan_within_level(schedule, TUNE_BCAST, &inside);
}
