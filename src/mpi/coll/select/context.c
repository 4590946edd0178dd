/* The messages by which each library agrees on a context. Only their time matters. */
#include "mpi/coll/select/rules.h"

static struct task plan_on_integers(struct schedule *schedule, const struct task *task, int count)
{
    size_t size = count * sizeof(int);
    struct blocks integers = {
        .each = {memset(plan_memory(schedule, size), 0, size), count, datatype_of(MPI_INT)}};

    return (struct task){task->team, 0, integers, .recv = integers};
}

/* SimGrid's rank 0 chooses. */
void context_by_bcast(struct schedule *schedule, const struct task *task)
{
    struct task choice = plan_on_integers(schedule, task, 1);

    bcast_as_selected(schedule, &choice);
}

/* MPICH intersects masks of the free contexts, with no regard to hosts. */
void context_by_mask(struct schedule *schedule, const struct task *task)
{
    enum {
        MASK_WORDS = 2048 / 32 + 1
    };
    struct task mask = plan_on_integers(schedule, task, MASK_WORDS);

    plan_mpich_flat(schedule, TUNE_ALLREDUCE, &mask);
}

/* Open MPI's ranks propose a number, confirm it, and say that they are ready. */
void context_by_votes(struct schedule *schedule, const struct task *task)
{
    enum {
        VOTES = 3
    };
    struct task vote = plan_on_integers(schedule, task, 1);

    for (int i = 0; i < VOTES; i++)
        plan_by(schedule, &libnbc, TUNE_ALLREDUCE, &vote);
}
