/* The allreduces that are made of other collectives, and those that go round a ring. */
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/choice.h"

void plan_reduce_then_bcast(struct schedule *schedule, const struct task *task, algorithm *reduce,
                            algorithm *bcast)
{
    struct task through_first = *task;

    through_first.root = 0;
    reduce(schedule, &through_first);
    bcast(schedule, &through_first);
}

void allreduce_reduce_bcast(struct schedule *schedule, const struct task *task)
{
    plan_reduce_then_bcast(schedule, task, reduce_as_selected, bcast_as_selected);
}

/* P(α + 2nβ). */
void allreduce_linear(struct schedule *schedule, const struct task *task)
{
    plan_reduce_then_bcast(schedule, task, reduce_in_order, bcast_linear);
}

/* One of P parts of `recv.each`, which differ by one element at most. */
static struct buffer even_share(const struct task *task, int index)
{
    MPI_Count least = task->recv.each.count / task->team.size;
    int longer = (int)(task->recv.each.count % task->team.size);

    return buffer_slice(&task->recv.each, index * least + smaller(index, longer),
                        least + (index < longer));
}

/* Shares are folded on their first turn round the ring, and copied on their second. */
static bool even_ring_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;

    if (round >= 2 * (team->size - 1))
        return false;

    int going = team_wrap(team, team->rank - round % team->size);
    int from = team_wrap(team, team->rank - 1);
    struct buffer coming = even_share(task, team_wrap(team, going - 1));
    round_isend(schedule, task, team_wrap(team, team->rank + 1), even_share(task, going));
    if (round < team->size - 1)
        round_receive_operand(schedule, task, from, coming, FROM_THE_LEFT);
    else
        round_receive(schedule, task, from, coming);
    return true;
}

/* 2P α + 2nβ. Only for operations that commute. With too few elements to share, ranks double. */
void allreduce_even_ring(struct schedule *schedule, const struct task *task)
{
    if (task->send.each.count < task->team.size) {
        allreduce_doubling(schedule, task);
        return;
    }
    plan_copy(schedule, task->recv.each, task->send.each);
    plan_phase(schedule, even_ring_round, task);
}

static bool ring_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int going = team_wrap(team, team->rank - 1 - round);

    if (round + 1 >= team->size)
        return false;
    round_isend(schedule, task, team_wrap(team, team->rank + 1), recv_block(task, going));
    round_receive_operand(schedule, task, team_wrap(team, team->rank - 1),
                          recv_block(task, team_wrap(team, going - 1)), FROM_THE_LEFT);
    return true;
}

/* 2P α + 2nβ. What does not divide among the ranks takes a second, small allreduce. */
void allreduce_ring(struct schedule *schedule, const struct task *task)
{
    MPI_Count count = task->send.each.count;
    MPI_Count each = count / task->team.size;
    MPI_Count divided = each * task->team.size;

    if (!schedule->op->is_commutative) {
        allreduce_doubling(schedule, task);
        return;
    }
    if (each == 0) {
        allreduce_reduce_bcast(schedule, task);
        return;
    }

    struct buffer sum = plan_partial_result(schedule, task, true);
    struct task ring = {.team = task->team,
                        .recv = blocks_cut_from(buffer_slice(&sum, 0, divided), each)};
    struct blocks rest = {.each = buffer_slice(&sum, divided, count - divided)};
    plan_phase(schedule, ring_round, &ring);
    allgather_ring(schedule, &ring);
    if (rest.each.count > 0)
        plan_selected(schedule, TUNE_ALLREDUCE, &(struct task){task->team, 0, rest, .recv = rest});
}
