/*
 * Partitioned communication. The two sides pair up once, in the order of their creation. Each
 * partition is then a transfer of its own, which starts when it is ready and the receive started.
 */
#include "mpi/p2p/partitioned.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/point_to_point.h"
#include "mpi/core/inspector.h"
#include "mpi/core/news.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/exchange.h"
#include "mpi/p2p/polling.h"
#include "mpi/work/work.h"

#include <stdio.h>
#include <stdlib.h>

struct pairing_key {
    struct envelope envelope;
    int receiver; /* process index */
};

struct partition {
    struct side *side;
    bool is_ready, is_launched; /* of a send */
    MPI_Count bytes_arrived;    /* of a receive */
    struct transfer transfer;
};

struct side {
    struct request request;
    bool is_send;
    struct buffer buffer;
    int peer_process;
    struct pairing_key key;
    struct list unpaired; /* a ring of the sides that wait under one key */
    bool is_paired;
    struct side *partner;
    long starts;
    struct request *waiter; /* for the next partition to arrive; or NULL */
    int partition_count;
    int partitions_left; /* of a send: not arrived yet */
    MPI_Count partition_elements;
    struct partition partitions[];
};

/* From a key to the oldest side that has no partner yet. */
static struct map unpaired_sides;

static struct side *side_of(const struct request *request)
{
    return CONTAINER_OF(request, struct side, request);
}

static MPI_Count partition_bytes(const struct side *side)
{
    return side->partition_elements * side->buffer.type->size;
}

static struct partitioned_news news_of(const struct side *side)
{
    return (struct partitioned_news){&side->request,
                                     side->is_send,
                                     side->peer_process,
                                     side->key.envelope.tag,
                                     buffer_bytes(&side->buffer),
                                     side->partition_count};
}

static COLD void announce_start(const struct side *side)
{
    struct partitioned_news news = news_of(side);

    tell_partitioned_started(&news);
    if (!side->is_send)
        tell_errand_begun(side->request.owner, &side->starts, ERRAND_RECEIVE);
}

static COLD void announce_use(const struct side *side, int partition)
{
    struct partitioned_news news = news_of(side);

    tell_partition_used(&news, partition);
}

static COLD void announce_end(const struct side *side)
{
    tell_errand_ended(&side->request);
    tell_errand_ended(&side->starts);
    for (int i = 0; i < side->partition_count; i++)
        tell_errand_ended(&side->partitions[i].transfer);
}

static void credit(struct side *receiver, MPI_Count from, MPI_Count to, const void *errand)
{
    MPI_Count size = partition_bytes(receiver);

    while (from < to && from < buffer_bytes(&receiver->buffer)) {
        MPI_Count end = (from / size + 1) * size;
        receiver->partitions[from / size].bytes_arrived += (end < to ? end : to) - from;
        OBSERVE(errand_joined(errand, &receiver->partitions[from / size].transfer));
        from = end;
    }
}

static void complete_both(struct side *sender)
{
    struct side *receiver = sender->partner;

    if (receiver) {
        receiver->request.bytes = buffer_bytes(&sender->buffer);
        receiver->request.source = sender->key.envelope.source;
        receiver->request.tag = sender->key.envelope.tag;
        request_complete(&receiver->request);
    }
    request_complete(&sender->request);
}

/* The receiver's elements need not line up with a partition, so go by way of whole ones. */
static void copy_partition(struct side *sender, struct side *receiver, MPI_Count index)
{
    struct rank *from = sender->request.owner;
    struct rank *to = receiver->request.owner;
    MPI_Count bytes = partition_bytes(sender);
    MPI_Count element = receiver->buffer.type->size;

    if (bytes == 0 || (index + 1) * bytes > buffer_bytes(&receiver->buffer))
        return;
    MPI_Count lead = index * bytes % element;
    struct buffer source = buffer_slice(&sender->buffer, index * sender->partition_elements,
                                        sender->partition_elements);
    struct buffer target = buffer_slice(&receiver->buffer, index * bytes / element,
                                        (lead + bytes + element - 1) / element);
    receiver->request.overhead += (float)work_of_packing(to, &target, bytes);
    if (lead == 0) {
        buffer_copy(to, &target, from, &source, bytes);
        return;
    }
    struct buffer staged = buffer_of_bytes(allocate(lead + bytes, 1), lead + bytes);
    struct buffer after_lead = buffer_slice(&staged, lead, bytes);
    buffer_copy(to, &staged, to, &target, lead);
    buffer_copy(to, &after_lead, from, &source, bytes);
    buffer_copy(to, &target, to, &staged, lead + bytes);
    free(staged.address);
}

static void on_partition_arrival(struct transfer *transfer)
{
    struct partition *partition = CONTAINER_OF(transfer, struct partition, transfer);
    struct side *sender = partition->side;
    MPI_Count index = partition - sender->partitions;

    if (sender->partner) {
        copy_partition(sender, sender->partner, index);
        credit(sender->partner, index * partition_bytes(sender),
               (index + 1) * partition_bytes(sender), transfer);
    }
    OBSERVE(errand_joined(transfer, &sender->request));
    if (sender->partner)
        OBSERVE(errand_joined(transfer, &sender->partner->request));
    OBSERVE(errand_ended(transfer));

    struct request *waiter = sender->partner ? sender->partner->waiter : NULL;
    if (waiter && waiter->state == REQUEST_PENDING)
        request_complete(waiter);
    if (--sender->partitions_left == 0)
        complete_both(sender);
}

static bool are_both_started(const struct side *side)
{
    return side->partner && side->request.state == REQUEST_PENDING &&
           side->partner->request.state == REQUEST_PENDING && side->starts == side->partner->starts;
}

static void launch_if_due(struct partition *partition)
{
    struct side *sender = partition->side;

    if (!partition->is_ready || partition->is_launched || !are_both_started(sender))
        return;
    partition->is_launched = true;
    OBSERVE(errand_joined(&sender->partner->starts, &partition->transfer));
    send_between(&partition->transfer, sender->request.owner, sender->partner->request.owner,
                 (double)partition_bytes(sender), on_partition_arrival);
}

static int start(struct request *request)
{
    struct side *side = side_of(request);

    thread_catch_up(&request->owner->process.thread);
    side->starts++;
    /* The program goes on using each partition until it is ready, or once it has arrived. */
    INSPECT(buffer_named(request->owner, &side->buffer, !side->is_send));
    if (UNLIKELY(observers))
        announce_start(side);
    side->partitions_left = side->partition_count;
    for (int i = 0; i < side->partition_count; i++)
        side->partitions[i] = (struct partition){.side = side};
    if (side->peer_process == MPI_PROC_NULL) {
        request->source = MPI_PROC_NULL;
        request->state = REQUEST_COMPLETE;
    }
    if (!are_both_started(side))
        return MPI_SUCCESS;

    struct side *sender = side->is_send ? side : side->partner;
    for (int i = 0; i < sender->partition_count; i++)
        launch_if_due(&sender->partitions[i]);
    if (sender->partition_count == 0)
        complete_both(sender);
    return MPI_SUCCESS;
}

/* The standard forbids it. The class is MPICH's. */
static int cancel(struct request *request)
{
    return FAIL(request->owner, MPI_ERR_INTERN, "a partitioned request cannot be cancelled");
}

static int report(struct request *request, MPI_Status *status)
{
    const struct side *side = side_of(request);

    (void)status;
    if (side->is_send || request->bytes <= buffer_bytes(&side->buffer))
        return MPI_SUCCESS;
    return FAIL(request->owner, MPI_ERR_TRUNCATE,
                "the partitioned send has %lld bytes, but the buffer holds %lld",
                (long long)request->bytes, (long long)buffer_bytes(&side->buffer));
}

static void describe(const struct request *request, struct wait_report *wait)
{
    const struct side *side = side_of(request);

    wait->has_peer = true;
    wait->peer = side->peer_process;
    wait->has_tag = true;
    wait->tag = side->key.envelope.tag;
    snprintf(wait->detail, sizeof wait->detail, "%s partitions",
             side->is_send ? "sending" : "receiving");
}

static void stop_waiting_for_partner(struct side *side)
{
    void **oldest = map_slot(&unpaired_sides, &side->key, sizeof side->key);

    if (list_is_empty(&side->unpaired))
        map_remove(&unpaired_sides, &side->key, sizeof side->key);
    else if (*oldest == side)
        *oldest = CONTAINER_OF(side->unpaired.next, struct side, unpaired);
    list_remove(&side->unpaired);
    side->is_paired = true;
}

static void destroy(struct request *request)
{
    struct side *side = side_of(request);

    if (!side->is_paired)
        stop_waiting_for_partner(side);
    if (side->partner)
        side->partner->partner = NULL;
    if (UNLIKELY(observers))
        announce_end(side);
    datatype_release(side->buffer.type);
    comm_release(request_comm(request));
    free(side);
}

static const struct request_kind partitioned_kind = {
    .start = start,
    .cancel = cancel,
    .report = report,
    .describe = describe,
    .destroy = destroy,
};

static void find_partner(struct side *side)
{
    void **slot = map_slot(&unpaired_sides, &side->key, sizeof side->key);
    struct side *oldest = *slot;

    if (!oldest) {
        list_init(&side->unpaired);
        *slot = side;
    } else if (oldest->is_send == side->is_send) {
        list_append(&oldest->unpaired, &side->unpaired);
    } else {
        stop_waiting_for_partner(oldest);
        oldest->partner = side;
        side->partner = oldest;
        side->is_paired = true;
    }
}

static int create_side(struct rank *self, bool is_send, struct buffer each, int partitions,
                       int peer, int tag, struct comm *comm, MPI_Request *request)
{
    struct buffer all;
    MPI_Count total = 0;

    if (__builtin_mul_overflow(each.count, partitions, &total))
        return FAIL(self, MPI_ERR_COUNT, "partitions times count is too large");
    int error =
        check_buffer(self, "buf\0count\0datatype", each.address, total, each.type->handle, &all);
    if (error)
        return error;

    struct side *side = allocate_zeroed(1, sizeof *side + partitions * sizeof *side->partitions);
    request_init(&side->request, &partitioned_kind, self, &comm_hold(comm)->scope);
    side->is_send = is_send;
    side->buffer = all;
    side->partition_count = partitions;
    side->partition_elements = each.count;
    datatype_hold(all.type);
    if (peer == MPI_PROC_NULL) {
        side->peer_process = MPI_PROC_NULL;
        side->is_paired = true;
    } else {
        side->peer_process = group_process(comm->peers, peer);
        side->key.envelope = (struct envelope){comm->context, is_send ? comm->rank : peer, tag};
        side->key.receiver = is_send ? side->peer_process : self->process.index;
        find_partner(side);
    }
    if (UNLIKELY(observers))
        announce_use(side, NO_PARTITION);
    return request_launch(&side->request, true, request);
}

int mpi_psend_init(struct rank *self, const void *buf, int partitions, MPI_Count count,
                   struct datatype *datatype, int dest, int tag, struct comm *comm,
                   MPI_Request *request)
{
    struct buffer each = {(char *)buf, count, datatype};

    return create_side(self, true, each, partitions, dest, tag, comm, request);
}

int mpi_precv_init(struct rank *self, void *buf, int partitions, MPI_Count count,
                   struct datatype *datatype, int source, int tag, struct comm *comm,
                   MPI_Request *request)
{
    struct buffer each = {buf, count, datatype};

    return create_side(self, false, each, partitions, source, tag, comm, request);
}

static int check_partition(struct rank *self, struct request *request, bool is_send, int partition)
{
    if (request->kind != &partitioned_kind || side_of(request)->is_send != is_send)
        return FAIL(self, MPI_ERR_REQUEST, "request is not from MPI_%s_init",
                    is_send ? "Psend" : "Precv");
    error_offer_scope(self, request->scope);
    if (partition < 0 || partition >= side_of(request)->partition_count)
        return FAIL(self, MPI_ERR_ARG, "partition is %d, but there are %d", partition,
                    side_of(request)->partition_count);
    return MPI_SUCCESS;
}

static void pack_partition(const struct side *sender, int index)
{
    struct rank *self = sender->request.owner;
    MPI_Count elements = sender->partition_elements;
    struct buffer part = buffer_slice(&sender->buffer, index * elements, elements);
    MPI_Count bytes = buffer_bytes(&part);

    work_charge_on(self, bytes, work_untraced(work_of_packing(self, &part, bytes)));
}

int mpi_pready(struct rank *self, int partition, struct request *request)
{
    int error = check_partition(self, request, true, partition);

    if (error)
        return error;
    struct partition *ready = &side_of(request)->partitions[partition];
    if (request->state == REQUEST_INACTIVE)
        return FAIL(self, MPI_ERR_REQUEST, "request has not been started");
    if (ready->is_ready)
        return FAIL(self, MPI_ERR_ARG, "partition %d is already ready", partition);
    pack_partition(side_of(request), partition);
    thread_catch_up(&self->process.thread);
    ready->is_ready = true;
    if (UNLIKELY(observers))
        announce_use(side_of(request), partition);
    OBSERVE(errand_begun(self, &ready->transfer, ERRAND_PARTITION));
    launch_if_due(ready);
    return MPI_SUCCESS;
}

int mpi_pready_range(struct rank *self, int partition_low, int partition_high,
                     struct request *request)
{
    int error = check_partition(self, request, true, partition_high);

    for (int partition = partition_low; partition <= partition_high && !error; partition++)
        error = mpi_pready(self, partition, request);
    return error;
}

int mpi_pready_list(struct rank *self, int length, const int array_of_partitions[],
                    struct request *request)
{
    int error = MPI_SUCCESS;

    for (int i = 0; i < length && !error; i++)
        error = mpi_pready(self, array_of_partitions[i], request);
    return error;
}

struct awaited_partition {
    struct request *receive;
    int index;
};

static bool has_arrived(void *subject)
{
    const struct awaited_partition *awaited = subject;
    const struct side *side = side_of(awaited->receive);
    MPI_Count arrived = side->partitions[awaited->index].bytes_arrived;

    /* Empty partitions come all together, with the end of the request. */
    return awaited->receive->state == REQUEST_COMPLETE ||
           (arrived > 0 && arrived == partition_bytes(side));
}

static COLD void announce_arrival(struct rank *self, const struct side *side, int partition)
{
    tell_errand_awaited(self, &side->partitions[partition].transfer);
    announce_use(side, partition);
}

int partition_await(struct rank *self, struct request *receive, int partition)
{
    static const struct request_kind kind = {.is_unobserved = true};
    int error = check_partition(self, receive, false, partition);

    if (error || receive->state == REQUEST_INACTIVE)
        return error;
    while (!error && !has_arrived(&(struct awaited_partition){receive, partition})) {
        struct request waiter;

        request_init(&waiter, &kind, self, NULL);
        side_of(receive)->waiter = &waiter;
        error = request_run(&waiter, MPI_STATUS_IGNORE);
        side_of(receive)->waiter = NULL;
    }
    if (UNLIKELY(observers))
        announce_arrival(self, side_of(receive), partition);
    return error;
}

int mpi_parrived(struct rank *self, MPI_Request request, int partition, int *flag)
{
    struct request *receive = NULL;

    *flag = true;
    if (request == MPI_REQUEST_NULL)
        return MPI_SUCCESS;
    int error = check_request(self, "request", request, &receive);
    if (!error)
        error = check_partition(self, receive, false, partition);
    if (error || receive->state == REQUEST_INACTIVE)
        return error;

    *flag = poll_look_untold(self, has_arrived, &(struct awaited_partition){receive, partition});
    if (UNLIKELY(observers) && *flag)
        announce_arrival(self, side_of(receive), partition);
    return MPI_SUCCESS;
}
