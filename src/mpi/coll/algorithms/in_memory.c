/*
 * MPICH's collectives through the memory that a host's ranks share. Ranks hang in trees in which
 * the children of r are kr + 1 to kr + k. Each flag or buffer that one reads of another's is timed
 * as a message.
 */
#include "mpi/coll/algorithms/algorithms.h"

enum {
    RELEASE_ARITY = 64,
    SHORT_ARITY = 4,
    LONG_ARITY = 2,
    MOST_SHORT_BYTES = 2 << 10,
    CELL_BYTES = 8 << 10,
    MOST_SEGMENTS = 64 /* more would cost real time, and barely shorten the pipeline's fill */
};

struct family {
    int parent, first_child, child_count;
};

static struct family family_of(const struct team *team, int arity)
{
    int first_child = smaller(arity * team->rank + 1, team->size);

    return (struct family){(team->rank - 1) / arity, first_child,
                           smaller(arity, team->size - first_child)};
}

/* A parent writes once, whatever the number of its readers. */
static bool release_round(struct schedule *schedule, const struct task *task, int round)
{
    struct family family = family_of(&task->team, RELEASE_ARITY);
    double date = schedule->waiter.clock;

    if (round == 0 && task->team.rank > 0)
        round_receive(schedule, task, family.parent, task->recv.each);
    for (int i = 0; round == 1 && i < family.child_count; i++) {
        schedule->waiter.clock = date;
        round_isend(schedule, task, family.first_child + i, task->recv.each);
    }
    return round <= 1;
}

/* α + nβ. */
void bcast_in_memory(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, release_round,
               &(struct task){team_rooted(task->team, task->root), .recv = task->recv});
}

/* A parent only looks at its children's flags, which costs none of a receive's overhead. */
static bool check_in_round(struct schedule *schedule, const struct task *task, int round)
{
    struct family family = family_of(&task->team, RELEASE_ARITY);

    schedule->waiter.defers_overheads = round == 0;
    for (int i = 0; round == 0 && i < family.child_count; i++)
        round_receive(schedule, task, family.first_child + i, task->recv.each);
    if (round == 1 && task->team.rank > 0)
        round_send(schedule, task, family.parent, task->recv.each);
    return round <= 1;
}

/* 2α. */
void barrier_in_memory(struct schedule *schedule, const struct task *task)
{
    struct task flags = {task->team, .recv.each = buffer_of_bytes(NULL, 0)};

    plan_phase(schedule, check_in_round, &flags);
    plan_phase(schedule, release_round, &flags);
}

static struct family operands_family(const struct task *task)
{
    MPI_Count bytes = task->recv.total * task->recv.each.type->size;

    return family_of(&task->team, bytes <= MOST_SHORT_BYTES ? SHORT_ARITY : LONG_ARITY);
}

static void ask_for_segment(struct schedule *schedule, const struct task *task, int segment)
{
    struct family family = operands_family(task);

    for (int i = 0; segment < segment_count(&task->recv) && i < family.child_count; i++)
        round_receive_operand_ahead(schedule, task, family.first_child + i,
                                    segment_at(&task->recv, segment), FROM_THE_LEFT);
}

/* Round s passes on the segment before s, folds segment s, and asks for the one after. */
static bool climb_round(struct schedule *schedule, const struct task *task, int round)
{
    struct family family = operands_family(task);
    int segments = segment_count(&task->recv);

    if (round > segments)
        return false;
    if (round == 0)
        ask_for_segment(schedule, task, 0);
    else if (task->team.rank > 0)
        round_isend(schedule, task, family.parent, segment_at(&task->recv, round - 1));
    ask_for_segment(schedule, task, round + 1);
    for (int i = 0; round < segments && i < family.child_count; i++)
        round_await_oldest(schedule);
    return true;
}

static void plan_climb(struct schedule *schedule, struct team team, struct buffer sum,
                       MPI_Count segment_bytes)
{
    struct blocks segments = blocks_cut_from(sum, elements_in_segment(&sum, segment_bytes));

    plan_phase(schedule, climb_round, &(struct task){team, .recv = segments});
}

/* (log P + n/s)(α + sβ), for segments of s bytes. The tree always starts at rank 0. */
void reduce_in_memory(struct schedule *schedule, const struct task *task)
{
    struct buffer sum = task->send.each;
    MPI_Count least_segment = buffer_bytes(&sum) / MOST_SEGMENTS;
    struct task whole = {task->team, .recv = blocks_of(sum, 1)};

    if (buffer_bytes(&sum) == 0)
        return;
    if (task->team.rank == 0 || operands_family(&whole).child_count > 0)
        sum = plan_partial_result(schedule, task, task->team.rank == task->root);
    plan_climb(schedule, task->team, sum, least_segment < CELL_BYTES ? CELL_BYTES : least_segment);
    plan_handover(schedule, task->team, 0, sum, task->root, task->recv.each);
}

/* (α + nβ) log P. Each cell is released before the next starts to climb, so none overlap. */
void allreduce_in_memory(struct schedule *schedule, const struct task *task)
{
    struct buffer sum = plan_partial_result(schedule, task, true);

    if (buffer_bytes(&sum) == 0)
        return;
    plan_climb(schedule, task->team, sum, buffer_bytes(&sum));
    plan_phase(schedule, release_round, task);
}
