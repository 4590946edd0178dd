#include "mpi/coll/calls/catalogue.h"

#include "mpi/calls/collective.h"
#include "mpi/coll/select/selection.h"
#include "mpi/comm/topology.h"

#define SELECTED(name, choice)                                                                     \
    static void name(struct schedule *schedule, const struct task *task)                           \
    {                                                                                              \
        plan_selected(schedule, choice, task);                                                     \
    }

SELECTED(plan_allreduce, TUNE_ALLREDUCE)
SELECTED(plan_alltoall, TUNE_ALLTOALL)
SELECTED(plan_alltoallv, TUNE_ALLTOALLV)
SELECTED(plan_alltoallw, CHOICE_ALLTOALLW)
SELECTED(plan_barrier, TUNE_BARRIER)
SELECTED(plan_exscan, CHOICE_EXSCAN)
SELECTED(plan_gather, TUNE_GATHER)
SELECTED(plan_gatherv, CHOICE_GATHERV)
SELECTED(plan_reduce_scatter, TUNE_REDUCE_SCATTER)
SELECTED(plan_reduce_scatter_block, CHOICE_REDUCE_SCATTER_BLOCK)
SELECTED(plan_scan, CHOICE_SCAN)
SELECTED(plan_scatterv, CHOICE_SCATTERV)
SELECTED(plan_allgather_between, CHOICE_ALLGATHER_BETWEEN)
SELECTED(plan_allgatherv_between, CHOICE_ALLGATHERV_BETWEEN)
SELECTED(plan_alltoall_between, CHOICE_ALLTOALL_BETWEEN)
SELECTED(plan_barrier_between, CHOICE_BARRIER_BETWEEN)
SELECTED(plan_gather_between, CHOICE_GATHER_BETWEEN)
SELECTED(plan_scatter_between, CHOICE_SCATTER_BETWEEN)

static void plan_allgather(struct schedule *schedule, const struct task *task)
{
    plan_copy(schedule, recv_block(task, task->team.rank), task->send.each);
    plan_selected(schedule, task->recv.list ? TUNE_ALLGATHERV : TUNE_ALLGATHER, task);
}

/* `task->state` is the neighbours. Without `has_blocks`, all of them get `send.each`. */
static void meet_neighbours(struct schedule *schedule, const struct task *task, bool has_blocks)
{
    const struct neighbours *neighbours = task->state;

    for (int i = 0; i < neighbours->source_count; i++) {
        if (neighbours->sources[i] != MPI_PROC_NULL)
            round_receive(schedule, task, neighbours->sources[i],
                          block_at(&task->recv, neighbours->source_count, i));
    }
    for (int turn = 0; turn < neighbours->destination_count; turn++) {
        /* Where one rank is on both sides, what goes up must arrive as what came from below. */
        int i = neighbours->is_cartesian ? turn ^ 1 : turn;
        if (neighbours->destinations[i] != MPI_PROC_NULL)
            round_isend(schedule, task, neighbours->destinations[i],
                        has_blocks ? block_at(&task->send, neighbours->destination_count, i)
                                   : task->send.each);
    }
}

static bool neighbour_allgather_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == 0)
        meet_neighbours(schedule, task, false);
    return round == 0;
}

static bool neighbour_alltoall_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == 0)
        meet_neighbours(schedule, task, true);
    return round == 0;
}

static void neighbour_allgather(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, neighbour_allgather_round, task);
}

static void neighbour_alltoall(struct schedule *schedule, const struct task *task)
{
    plan_phase(schedule, neighbour_alltoall_round, task);
}

const struct collective coll_barrier = {AMONG_ALL, NOTHING,      NOTHING,
                                        MOVES,     plan_barrier, plan_barrier_between};
const struct collective coll_bcast = {FROM_ROOT, NOTHING,           ONE_BLOCK,
                                      MOVES,     bcast_as_selected, bcast_between_groups};
const struct collective coll_gather = {TO_ROOT, ONE_BLOCK,   EQUAL_BLOCKS,
                                       MOVES,   plan_gather, plan_gather_between};
const struct collective coll_gatherv = {TO_ROOT, ONE_BLOCK,    PLACED_BLOCKS,
                                        MOVES,   plan_gatherv, gatherv_linear};
const struct collective coll_scatter = {FROM_ROOT, EQUAL_BLOCKS,        ONE_BLOCK,
                                        MOVES,     scatter_as_selected, plan_scatter_between};
const struct collective coll_scatterv = {FROM_ROOT, PLACED_BLOCKS, ONE_BLOCK,
                                         MOVES,     plan_scatterv, scatterv_linear};
const struct collective coll_allgather = {AMONG_ALL, ONE_BLOCK,      EQUAL_BLOCKS,
                                          MOVES,     plan_allgather, plan_allgather_between};
const struct collective coll_allgatherv = {AMONG_ALL, ONE_BLOCK,      PLACED_BLOCKS,
                                           MOVES,     plan_allgather, plan_allgatherv_between};
const struct collective coll_alltoall = {AMONG_ALL, EQUAL_BLOCKS,  EQUAL_BLOCKS,
                                         MOVES,     plan_alltoall, plan_alltoall_between};
const struct collective coll_alltoallv = {AMONG_ALL, PLACED_BLOCKS,  PLACED_BLOCKS,
                                          MOVES,     plan_alltoallv, plan_alltoall_between};
const struct collective coll_alltoallw = {AMONG_ALL, TYPED_BLOCKS,   TYPED_BLOCKS,
                                          MOVES,     plan_alltoallw, plan_alltoall_between};

const struct collective coll_reduce = {TO_ROOT, ONE_BLOCK,          ONE_BLOCK,
                                       REDUCES, reduce_as_selected, reduce_between_groups};
const struct collective coll_allreduce = {AMONG_ALL, ONE_BLOCK,      ONE_BLOCK,
                                          REDUCES,   plan_allreduce, allreduce_between_groups};
const struct collective coll_reduce_scatter = {AMONG_ALL,           COUNTED_BLOCKS,
                                               ONE_BLOCK,           REDUCES,
                                               plan_reduce_scatter, reduce_scatter_between_groups};
const struct collective coll_reduce_scatter_block = {AMONG_ALL,
                                                     EQUAL_BLOCKS,
                                                     ONE_BLOCK,
                                                     REDUCES,
                                                     plan_reduce_scatter_block,
                                                     reduce_scatter_between_groups};
const struct collective coll_scan = {AMONG_ALL, ONE_BLOCK, ONE_BLOCK, REDUCES, plan_scan, NULL};
const struct collective coll_exscan = {AMONG_ALL, ONE_BLOCK, ONE_BLOCK, REDUCES, plan_exscan, NULL};

const struct collective coll_neighbor_allgather = {
    AMONG_NEIGHBOURS, ONE_BLOCK, EQUAL_BLOCKS, MOVES, neighbour_allgather, NULL};
const struct collective coll_neighbor_allgatherv = {
    AMONG_NEIGHBOURS, ONE_BLOCK, PLACED_BLOCKS, MOVES, neighbour_allgather, NULL};
const struct collective coll_neighbor_alltoall = {
    AMONG_NEIGHBOURS, EQUAL_BLOCKS, EQUAL_BLOCKS, MOVES, neighbour_alltoall, NULL};
const struct collective coll_neighbor_alltoallv = {
    AMONG_NEIGHBOURS, PLACED_BLOCKS, PLACED_BLOCKS, MOVES, neighbour_alltoall, NULL};
const struct collective coll_neighbor_alltoallw = {
    AMONG_NEIGHBOURS, TYPED_BLOCKS, TYPED_BLOCKS, MOVES, neighbour_alltoall, NULL};
