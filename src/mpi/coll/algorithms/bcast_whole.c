/* Broadcasts in which a rank, once it has all the data, sends it to all its children at once. */
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/tree_shapes.h"

static bool spread_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct tree *tree = task->state;

    if (round == 0 && tree->parent != NO_PARENT)
        round_receive(schedule, task, tree->parent, task->recv.each);
    for (int i = 0; round == 1 && i < tree->child_count; i++)
        round_isend(schedule, task, tree->children[i], task->recv.each);
    return round <= 1;
}

static void spread_down(struct schedule *schedule, const struct task *task, tree_shape *shape)
{
    struct team team = team_rooted(task->team, task->root);
    struct tree *tree = plan_memory(schedule, sizeof *tree);

    *tree = shape(&team);
    plan_phase(schedule, spread_round, &(struct task){team, .recv = task->recv, .state = tree});
}

/* P(α + nβ). */
void bcast_chain(struct schedule *schedule, const struct task *task)
{
    spread_down(schedule, task, tree_as_chain);
}

/* (α + 2nβ) log P. */
void bcast_binary(struct schedule *schedule, const struct task *task)
{
    spread_down(schedule, task, tree_interleaved);
}

/* α log P + nβ log² P / 2, since a rank's children share its link. */
void bcast_binomial_at_once(struct schedule *schedule, const struct task *task)
{
    spread_down(schedule, task, tree_binomial_interleaved);
}

void bcast_4nomial_at_once(struct schedule *schedule, const struct task *task)
{
    spread_down(schedule, task, tree_4nomial);
}

static bool linear_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round > 0)
        return false;
    if (task->team.rank != task->root) {
        round_receive(schedule, task, task->root, task->recv.each);
        return true;
    }
    for (int peer = 0; peer < task->team.size; peer++) {
        if (peer != task->root)
            round_isend(schedule, task, peer, task->recv.each);
    }
    return true;
}

/* α + Pnβ. */
void bcast_linear(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, linear_round, task);
}
