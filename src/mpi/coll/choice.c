#include "mpi/coll/choice.h"

void (*plan_selected)(struct schedule *schedule, int choice, const struct task *task);

void bcast_as_selected(struct schedule *schedule, const struct task *task)
{
    plan_selected(schedule, TUNE_BCAST, task);
}

void reduce_as_selected(struct schedule *schedule, const struct task *task)
{
    plan_selected(schedule, TUNE_REDUCE, task);
}

void scatter_as_selected(struct schedule *schedule, const struct task *task)
{
    plan_selected(schedule, TUNE_SCATTER, task);
}
