/* OTF2's records for what calls do. */
#include "mpi/calls/collective.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/core/news.h"
#include "observe/traces/otf2_library.h"

static OTF2_CollectiveOp collective_op(const struct collective *collective)
{
    /* It has none for neighbourhoods. */
    static const struct {
        const struct collective *ours;
        OTF2_CollectiveOp theirs;
    } ops[] = {
        {&coll_bcast, OTF2_COLLECTIVE_OP_BCAST},
        {&coll_gather, OTF2_COLLECTIVE_OP_GATHER},
        {&coll_gatherv, OTF2_COLLECTIVE_OP_GATHERV},
        {&coll_scatter, OTF2_COLLECTIVE_OP_SCATTER},
        {&coll_scatterv, OTF2_COLLECTIVE_OP_SCATTERV},
        {&coll_allgather, OTF2_COLLECTIVE_OP_ALLGATHER},
        {&coll_allgatherv, OTF2_COLLECTIVE_OP_ALLGATHERV},
        {&coll_alltoall, OTF2_COLLECTIVE_OP_ALLTOALL},
        {&coll_alltoallv, OTF2_COLLECTIVE_OP_ALLTOALLV},
        {&coll_alltoallw, OTF2_COLLECTIVE_OP_ALLTOALLW},
        {&coll_reduce, OTF2_COLLECTIVE_OP_REDUCE},
        {&coll_allreduce, OTF2_COLLECTIVE_OP_ALLREDUCE},
        {&coll_reduce_scatter, OTF2_COLLECTIVE_OP_REDUCE_SCATTER},
        {&coll_reduce_scatter_block, OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK},
        {&coll_scan, OTF2_COLLECTIVE_OP_SCAN},
        {&coll_exscan, OTF2_COLLECTIVE_OP_EXSCAN},
        {&coll_neighbor_allgather, OTF2_COLLECTIVE_OP_ALLGATHER},
        {&coll_neighbor_allgatherv, OTF2_COLLECTIVE_OP_ALLGATHERV},
        {&coll_neighbor_alltoall, OTF2_COLLECTIVE_OP_ALLTOALL},
        {&coll_neighbor_alltoallv, OTF2_COLLECTIVE_OP_ALLTOALLV},
        {&coll_neighbor_alltoallw, OTF2_COLLECTIVE_OP_ALLTOALLW},
    };

    for (size_t i = 0; i < LENGTH_OF(ops); i++)
        if (ops[i].ours == collective)
            return ops[i].theirs;
    return OTF2_COLLECTIVE_OP_BARRIER;
}

static uint32_t root_of(const struct traced_operation *operation)
{
    if (operation->peer == MPI_ROOT)
        return OTF2_COLLECTIVE_ROOT_SELF;
    if (operation->peer == MPI_PROC_NULL)
        return OTF2_COLLECTIVE_ROOT_THIS_GROUP;
    return operation->peer < 0 ? OTF2_COLLECTIVE_ROOT_NONE : (uint32_t)operation->peer;
}

static void write_message(OTF2_EvtWriter *to, OTF2_TimeStamp date,
                          const struct traced_operation *it)
{
    if (it->kind == OPERATION_SEND)
        otf2.EvtWriter_MpiSend(to, NULL, date, it->peer, it->object, it->tag, it->sent);
    else if (it->kind == OPERATION_RECEIVE)
        otf2.EvtWriter_MpiRecv(to, NULL, date, it->peer, it->object, it->tag, it->received);
    else if (it->kind == OPERATION_SEND_STARTS)
        otf2.EvtWriter_MpiIsend(to, NULL, date, it->peer, it->object, it->tag, it->sent, it->id);
    else if (it->kind == OPERATION_SEND_ENDS)
        otf2.EvtWriter_MpiIsendComplete(to, NULL, date, it->id);
    else if (it->kind == OPERATION_RECEIVE_STARTS)
        otf2.EvtWriter_MpiIrecvRequest(to, NULL, date, it->id);
    else if (it->kind == OPERATION_RECEIVE_ENDS)
        otf2.EvtWriter_MpiIrecv(to, NULL, date, it->peer, it->object, it->tag, it->received,
                                it->id);
    else
        otf2.EvtWriter_MpiRequestCancelled(to, NULL, date, it->id);
}

static void write_collective(OTF2_EvtWriter *to, OTF2_TimeStamp date,
                             const struct traced_operation *it)
{
    bool is_made = it->kind == OPERATION_COMM_MADE;

    if (it->kind == OPERATION_COLLECTIVE_ENTERED || it->kind == OPERATION_COMM_ENTERED) {
        otf2.EvtWriter_MpiCollectiveBegin(to, NULL, date);
    } else if (it->kind == OPERATION_COLLECTIVE_LEFT) {
        otf2.EvtWriter_MpiCollectiveEnd(to, NULL, date, collective_op(it->collective), it->object,
                                        root_of(it), it->sent, it->received);
    } else if (it->kind == OPERATION_COLLECTIVE_STARTS) {
        otf2.EvtWriter_NonBlockingCollectiveRequest(to, NULL, date, it->id);
    } else if (it->kind == OPERATION_COLLECTIVE_ENDS) {
        otf2.EvtWriter_NonBlockingCollectiveComplete(to, NULL, date, collective_op(it->collective),
                                                     it->object, root_of(it), it->sent,
                                                     it->received, it->id);
    } else {
        (is_made ? otf2.EvtWriter_CommCreate : otf2.EvtWriter_CommDestroy)(to, NULL, date,
                                                                           it->object);
        otf2.EvtWriter_MpiCollectiveEnd(to, NULL, date,
                                        is_made ? OTF2_COLLECTIVE_OP_CREATE_HANDLE
                                                : OTF2_COLLECTIVE_OP_DESTROY_HANDLE,
                                        it->object, OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
    }
}

static void write_access(OTF2_EvtWriter *to, OTF2_TimeStamp date, const struct traced_operation *it)
{
    static const OTF2_RmaAtomicType atomics[] = {
        [ACCESS_ACCUMULATE] = OTF2_RMA_ATOMIC_TYPE_ACCUMULATE,
        [ACCESS_FETCH_AND_ACCUMULATE] = OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE,
        [ACCESS_COMPARE_AND_SWAP] = OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP};

    if (it->kind == OPERATION_ACCESS_ENDS_HERE)
        otf2.EvtWriter_RmaOpCompleteNonBlocking(to, NULL, date, it->object, it->id);
    else if (it->kind == OPERATION_ACCESS_ENDS_THERE)
        otf2.EvtWriter_RmaOpCompleteRemote(to, NULL, date, it->object, it->id);
    else if (it->detail == ACCESS_PUT)
        otf2.EvtWriter_RmaPut(to, NULL, date, it->object, it->peer, it->sent, it->id);
    else if (it->detail == ACCESS_GET)
        otf2.EvtWriter_RmaGet(to, NULL, date, it->object, it->peer, it->received, it->id);
    else
        otf2.EvtWriter_RmaAtomic(to, NULL, date, it->object, it->peer, atomics[it->detail],
                                 it->sent, it->received, it->id);
}

static void end_window_collective(OTF2_EvtWriter *to, OTF2_TimeStamp date,
                                  const struct traced_operation *it, OTF2_CollectiveOp op)
{
    OTF2_RmaSyncLevel memory = it->detail == WINDOW_FENCED ? OTF2_RMA_SYNC_LEVEL_MEMORY : 0;

    otf2.EvtWriter_RmaCollectiveEnd(to, NULL, date, op, OTF2_RMA_SYNC_LEVEL_PROCESS | memory,
                                    it->object, OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
}

static void write_window_step(OTF2_EvtWriter *to, OTF2_TimeStamp date,
                              const struct traced_operation *it)
{
    uint32_t remote =
        it->peer < 0 || it->detail == WINDOW_SYNCED ? OTF2_UNDEFINED_UINT32 : (uint32_t)it->peer;
    OTF2_LockType lock = it->is_exclusive ? OTF2_LOCK_EXCLUSIVE : OTF2_LOCK_SHARED;
    bool is_entry = it->kind == OPERATION_WINDOW_ENTERED;
    bool closes = it->detail == WINDOW_COMPLETED || it->detail == WINDOW_WAITED;

    if (it->detail == WINDOW_LOCKED) {
        (is_entry ? otf2.EvtWriter_RmaRequestLock
                  : otf2.EvtWriter_RmaAcquireLock)(to, NULL, date, it->object, remote, 0, lock);
    } else if (is_entry) {
        otf2.EvtWriter_RmaCollectiveBegin(to, NULL, date);
    } else if (it->detail == WINDOW_CREATED) {
        otf2.EvtWriter_RmaWinCreate(to, NULL, date, it->object);
        end_window_collective(to, date, it, OTF2_COLLECTIVE_OP_CREATE_HANDLE);
    } else if (it->detail == WINDOW_FREED) {
        otf2.EvtWriter_RmaWinDestroy(to, NULL, date, it->object);
        end_window_collective(to, date, it, OTF2_COLLECTIVE_OP_DESTROY_HANDLE);
    } else if (it->detail == WINDOW_FENCED) {
        end_window_collective(to, date, it, OTF2_COLLECTIVE_OP_BARRIER);
    } else if (it->detail == WINDOW_UNLOCKED) {
        otf2.EvtWriter_RmaReleaseLock(to, NULL, date, it->object, remote, 0);
    } else if (closes || it->detail == WINDOW_POSTED || it->detail == WINDOW_STARTED) {
        otf2.EvtWriter_RmaGroupSync(to, NULL, date,
                                    closes
                                        ? OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY
                                        : OTF2_RMA_SYNC_LEVEL_NONE,
                                    it->object, FIRST_TRACED_GROUP + it->group);
    } else if (it->detail != WINDOW_FLUSHED_LOCALLY) {
        otf2.EvtWriter_RmaSync(to, NULL, date, it->object, remote, OTF2_RMA_SYNC_TYPE_MEMORY);
    }
}

static void write_opening(OTF2_EvtWriter *to, OTF2_TimeStamp date,
                          const struct traced_operation *it)
{
    int mode = it->file_mode;
    OTF2_IoAccessMode one_way =
        mode & MPI_MODE_RDONLY ? OTF2_IO_ACCESS_MODE_READ_ONLY : OTF2_IO_ACCESS_MODE_WRITE_ONLY;

    otf2.EvtWriter_IoCreateHandle(
        to, NULL, date, it->object, mode & MPI_MODE_RDWR ? OTF2_IO_ACCESS_MODE_READ_WRITE : one_way,
        (mode & MPI_MODE_CREATE ? OTF2_IO_CREATION_FLAG_CREATE : 0) |
            (mode & MPI_MODE_EXCL ? OTF2_IO_CREATION_FLAG_EXCLUSIVE : 0),
        mode & MPI_MODE_APPEND ? OTF2_IO_STATUS_FLAG_APPEND : OTF2_IO_STATUS_FLAG_NONE);
}

static void write_file(OTF2_EvtWriter *to, OTF2_TimeStamp date, const struct traced_operation *it)
{
    OTF2_IoOperationFlag flags = (it->is_collective ? OTF2_IO_OPERATION_FLAG_COLLECTIVE : 0) |
                                 (it->is_immediate ? OTF2_IO_OPERATION_FLAG_NON_BLOCKING : 0);

    if (it->kind == OPERATION_FILE_OPENED)
        write_opening(to, date, it);
    else if (it->kind == OPERATION_FILE_CLOSED)
        otf2.EvtWriter_IoDestroyHandle(to, NULL, date, it->object);
    else if (it->kind == OPERATION_FILE_STARTS)
        otf2.EvtWriter_IoOperationBegin(to, NULL, date, it->object,
                                        it->is_write ? OTF2_IO_OPERATION_MODE_WRITE
                                                     : OTF2_IO_OPERATION_MODE_READ,
                                        flags, it->sent, it->id);
    else if (it->kind == OPERATION_FILE_ISSUED)
        otf2.EvtWriter_IoOperationIssued(to, NULL, date, it->object, it->id);
    else
        otf2.EvtWriter_IoOperationComplete(to, NULL, date, it->object, it->received, it->id);
}

void otf2_write_operation(OTF2_EvtWriter *writer, OTF2_TimeStamp date,
                          const struct traced_operation *operation)
{
    if (operation->kind < OPERATION_COLLECTIVE_ENTERED)
        write_message(writer, date, operation);
    else if (operation->kind < OPERATION_ACCESS)
        write_collective(writer, date, operation);
    else if (operation->kind < OPERATION_WINDOW_ENTERED)
        write_access(writer, date, operation);
    else if (operation->kind < OPERATION_FILE_OPENED)
        write_window_step(writer, date, operation);
    else
        write_file(writer, date, operation);
}
