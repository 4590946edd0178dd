/* The collectives in two levels of SimGrid's port of MPICH. */
#include "mpi/coll/algorithms/nodes.h"
#include "mpi/coll/select/rules.h"

/* Takes runs of ranks for nodes, as SimGrid does, which is so when ranks fill hosts in order. */
void bcast_by_node_ported(struct schedule *schedule, const struct task *task)
{
    const struct node_layout *layout = nodes_of(schedule, task);
    int rank = task->team.rank;
    int per_node = layout->node_starts[1];
    struct task level = {.recv = task->recv};

    if (!layout->is_uniform) {
        plan_by(schedule, &ported_mpich_flat, TUNE_BCAST, task);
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
void reduce_by_node_ported(struct schedule *schedule, const struct task *task)
{
    enum {
        MOST_BYTES_IN_ORDER = 2048
    };
    const struct node_layout *layout = nodes_of(schedule, task);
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
        plan_by(schedule, &ported_mpich_flat, TUNE_REDUCE, &inside);
    if (inside.team.rank == 0 && layout->node_count > 1)
        plan_by(schedule, &ported_mpich_flat, TUNE_REDUCE,
                &(struct task){across_nodes(layout, rank), root_node, inside.recv,
                               .recv = inside.recv});
    plan_handover(schedule, task->team, layout->leaders[root_node], inside.recv.each, task->root,
                  task->recv.each);
}

/* Only for operations that commute. */
void allreduce_by_node_ported(struct schedule *schedule, const struct task *task)
{
    const struct node_layout *layout = nodes_of(schedule, task);
    struct task inside = {own_node(layout, task->team.rank), 0, task->send, .recv = task->recv};

    if (task->send.each.count == 0)
        return;
    plan_by(schedule, &ported_mpich_flat, TUNE_ALLREDUCE, &inside);
    if (inside.team.rank == 0)
        allreduce_doubling(schedule, &(struct task){across_nodes(layout, task->team.rank), 0,
                                                    task->recv, .recv = task->recv});
    plan_by(schedule, &ported_mpich_flat, TUNE_BCAST, &inside);
}
