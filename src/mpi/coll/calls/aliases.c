#include "mpi/coll/calls/aliases.h"

static bool is_reduction_aliased(const struct comm *comm, const struct collective *collective,
                                 const struct coll_arguments *arguments, const struct task *task)
{
    if (arguments->send.address != arguments->recv.address)
        return false;
    if (collective->direction == TO_ROOT)
        return task->root == task->team.rank && task->recv.total > 0;
    return !comm->is_inter && task->send.total > 0;
}

static bool is_alltoall_aliased(enum shape shape, const struct coll_side *send,
                                const struct coll_side *recv)
{
    if (send->address != recv->address)
        return false;
    if (shape == EQUAL_BLOCKS)
        return send->type == recv->type && send->count == recv->count && send->count > 0;
    return send->counts.values == recv->counts.values &&
           (shape == TYPED_BLOCKS ? send->types == recv->types : send->type == recv->type);
}

/* `all` has a block for each rank, in that shape. MPICH places it by sizes, and not by extents. */
static bool is_own_block_aliased(const struct coll_side *own, const struct coll_side *all,
                                 enum shape shape, int rank)
{
    bool is_equal = shape == EQUAL_BLOCKS;

    if (own->type != all->type || own->count == 0 ||
        (is_equal ? all->count != own->count : counts_at(all->counts, rank) == 0))
        return false;

    uintptr_t first =
        is_equal ? (uintptr_t)rank * all->count : (uintptr_t)counts_at(all->displacements, rank);
    return (uintptr_t)own->address ==
           (uintptr_t)all->address + first * datatype_of(all->type)->size;
}

static bool is_aliased(const struct comm *comm, const struct collective *collective,
                       const struct coll_arguments *arguments, const struct task *task)
{
    const struct coll_side *send = &arguments->send;
    const struct coll_side *recv = &arguments->recv;

    if (collective->effect == REDUCES)
        return is_reduction_aliased(comm, collective, arguments, task);
    if (collective->send == NOTHING || collective->direction == AMONG_NEIGHBOURS ||
        comm->is_inter || (collective->direction != AMONG_ALL && task->root != comm->rank))
        return false;
    if (collective->send == ONE_BLOCK)
        return is_own_block_aliased(send, recv, collective->recv, comm->rank);
    if (collective->recv == ONE_BLOCK)
        return is_own_block_aliased(recv, send, collective->send, comm->rank);
    return is_alltoall_aliased(collective->send, send, recv);
}

int check_aliases(const struct schedule *schedule, const struct collective *collective,
                  const struct coll_arguments *arguments, const struct task *task)
{
    if (!is_aliased(schedule->comm, collective, arguments, task))
        return MPI_SUCCESS;
    /* Folded allocations may share an address. */
    if (folds_exist && fold_covers(arguments->send.address, 1))
        return MPI_SUCCESS;
    return FAIL(schedule->request.owner, MPI_ERR_BUFFER,
                "sendbuf and recvbuf are the same: give MPI_IN_PLACE as %s",
                collective->direction == FROM_ROOT ? "recvbuf" : "sendbuf");
}
