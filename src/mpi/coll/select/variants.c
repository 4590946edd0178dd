#include "mpi/coll/select/variants.h"

#include "mpi/coll/select/rules.h"

DELEGATE(simple_reduce_scatter, simple_patterns, TUNE_REDUCE_SCATTER)

static void doubling_or_bruck(struct schedule *schedule, const struct task *task)
{
    if (is_power_of_two(task->team.size))
        allgather_doubling(schedule, task);
    else
        allgather_bruck(schedule, task);
}

static void neighbours_or_ring(struct schedule *schedule, const struct task *task)
{
    if (task->team.size % 2 == 0)
        allgather_neighbours(schedule, task);
    else
        allgather_ring(schedule, task);
}

static void neighbours_or_shifted(struct schedule *schedule, const struct task *task)
{
    if (task->team.size % 2 == 0)
        allgather_neighbours(schedule, task);
    else
        allgather_shifted(schedule, task);
}

static void halving_or_linear(struct schedule *schedule, const struct task *task)
{
    if (task->send.each.count >= 1 << floor_log2(task->team.size))
        allreduce_halving_throughout(schedule, task);
    else
        allreduce_linear(schedule, task);
}

static void reduce_then_scatterv(struct schedule *schedule, const struct task *task)
{
    plan_reduce_then_scatter(schedule, task, reduce_as_selected, scatterv_in_turn);
}

#define DEFINE_VARIANT(name, real, ported)                                                         \
    void name(struct schedule *schedule, const struct task *task)                                  \
    {                                                                                              \
        (settings.follows_simgrid_ports ? (ported) : (real))(schedule, task);                      \
    }
EACH_VARIANT(DEFINE_VARIANT)
