/* A send and a receive as one operation. */
#include "base/memory.h"
#include "mpi/calls/point_to_point.h"
#include "mpi/core/inspector.h"
#include "mpi/core/news.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/exchange.h"
#include "mpi/work/work.h"

#include <stdlib.h>

struct sendrecv {
    struct request request;
    struct waiter waiter;
    struct send send;
    struct receive receive;
    struct datatype *send_type;
    void *outgoing; /* a copy of a buffer that is being replaced, or NULL */
};

struct sendrecv_arguments {
    const struct buffer *outgoing, *incoming;
    int dest, send_tag, source, receive_tag;
    struct comm *comm;
};

static struct sendrecv *sendrecv_of(const struct request *request)
{
    return CONTAINER_OF(request, struct sendrecv, request);
}

static void on_both_complete(struct waiter *waiter)
{
    struct sendrecv *pair = CONTAINER_OF(waiter, struct sendrecv, waiter);

    pair->request.source = pair->receive.request.source;
    pair->request.tag = pair->receive.request.tag;
    pair->request.bytes = pair->receive.request.bytes;
    pair->request.overhead = (float)(waiter->clock - engine_now);
    request_complete(&pair->request);
}

static int report(struct request *request, MPI_Status *status)
{
    return receive_report(&sendrecv_of(request)->receive.request, status);
}

static int retire(struct request *request)
{
    return send_retire(&sendrecv_of(request)->send.request);
}

static void describe(const struct request *request, struct wait_report *wait)
{
    const struct sendrecv *pair = sendrecv_of(request);

    if (pair->receive.request.state == REQUEST_PENDING)
        receive_in_call.describe(&pair->receive.request, wait);
    else
        send_describe(&pair->send.request, wait);
}

static void destroy(struct request *request)
{
    struct sendrecv *pair = sendrecv_of(request);

    datatype_release(pair->send_type);
    datatype_release(pair->receive.buffer.type);
    comm_release(request_comm(request));
    free(pair->outgoing);
    pool_give(pair, sizeof *pair);
}

static const struct request_kind sendrecv_kind = {
    .report = report,
    .retire = retire,
    .describe = describe,
    .destroy = destroy,
};

/* A blocking exchange with oneself does not use the network. */
static bool is_local_copy(const struct sendrecv_arguments *arguments)
{
    const struct comm *comm = arguments->comm;
    struct envelope pattern = {comm->context, arguments->source, arguments->receive_tag};
    struct envelope sent = {comm->context, comm->rank, arguments->send_tag};

    if (UNLIKELY(inspector) || comm->is_inter || arguments->dest != comm->rank ||
        arguments->source != comm->rank || !envelope_matches(&pattern, &sent))
        return false;

    /* Neither side may overtake one that was posted before. */
    struct rank *self = comm_peer(comm, comm->rank);
    thread_catch_up(&self->process.thread);
    return !queue_find_message(&self->unexpected, &pattern) &&
           !queue_find_receive(&self->posted, &sent);
}

static COLD void announce_copy(struct sendrecv *pair, MPI_Count bytes)
{
    struct rank *self = pair->request.owner;

    tell_errand_begun(self, &pair->send, ERRAND_COPY);
    tell_instant_passage(&pair->send, self, (double)bytes, self->process.thread.clock);
    tell_errand_ended(&pair->send);
}

static void copy_locally(struct sendrecv *pair, const struct buffer *outgoing, int tag)
{
    struct request *received = &pair->receive.request;
    MPI_Count room = buffer_bytes(&pair->receive.buffer);

    received->source = pair->receive.entry.envelope.source;
    received->tag = tag;
    received->bytes = buffer_bytes(outgoing);

    MPI_Count bytes = received->bytes < room ? received->bytes : room;
    struct work copy = work_copy(received->owner, &pair->receive.buffer, outgoing, bytes);
    work_charge_on(received->owner, bytes, work_untraced(copy.seconds));
    pair->receive.unpacking = 0;
    pair->send.message = NULL;
    if (UNLIKELY(observers))
        announce_copy(pair, received->bytes);
}

/* Gives a packed copy of a buffer that is about to be replaced. */
static struct buffer set_aside(struct rank *self, struct sendrecv *pair, const struct buffer *data)
{
    MPI_Count bytes = buffer_bytes(data);

    pair->outgoing = buffer_is_folded(data) ? NULL : allocate(bytes, 1);
    work_charge_on(self, bytes, work_untraced(work_of_staging(self, data).seconds));

    struct buffer copy =
        buffer_of_bytes(pair->outgoing ? pair->outgoing : fold_scratch(bytes), bytes);
    buffer_copy(self, &copy, self, data, bytes);
    return copy;
}

static struct request *begin(struct rank *self, const struct sendrecv_arguments *arguments,
                             bool is_blocking)
{
    struct sendrecv *pair = pool_take(sizeof *pair);
    struct comm *comm = comm_hold(arguments->comm);
    struct buffer outgoing = *arguments->outgoing;

    pair->outgoing = NULL;
    if (arguments->outgoing == arguments->incoming && arguments->dest != MPI_PROC_NULL)
        outgoing = set_aside(self, pair, arguments->outgoing);
    pair->send_type = datatype_hold(outgoing.type);
    pair->receive.buffer = *arguments->incoming;
    pair->receive.entry.envelope =
        (struct envelope){comm->context, arguments->source, arguments->receive_tag};
    datatype_hold(pair->receive.buffer.type);
    request_init(&pair->request, &sendrecv_kind, self, &comm->scope);
    request_init(&pair->send.request, NULL, self, &comm->scope);
    request_init(&pair->receive.request, NULL, self, &comm->scope);
    pair->waiter = (struct waiter){.clock = engine_now, .wake = on_both_complete};

    if (UNLIKELY(is_blocking && is_local_copy(arguments))) {
        copy_locally(pair, &outgoing, arguments->send_tag);
        pair->waiter.clock = engine_now;
    } else {
        OBSERVE(part_added(&pair->request, &pair->send.request));
        OBSERVE(part_added(&pair->request, &pair->receive.request));
        send_begin(&pair->send, &outgoing, arguments->dest, arguments->send_tag, SEND_STANDARD,
                   false);
        receive_begin(&pair->receive);
        waiter_add(&pair->waiter, &pair->send.request);
        waiter_add(&pair->waiter, &pair->receive.request);
    }
    if (pair->waiter.pending == 0)
        on_both_complete(&pair->waiter);
    return &pair->request;
}

int mpi_sendrecv(struct rank *self, const struct buffer *sendbuf, int dest, int sendtag,
                 const struct buffer *recvbuf, int source, int recvtag, struct comm *comm,
                 MPI_Status *status)
{
    struct sendrecv_arguments arguments = {sendbuf, recvbuf, dest, sendtag, source, recvtag, comm};
    struct request *request = begin(self, &arguments, true);
    int error = request_run(request, status);

    destroy(request);
    return error;
}

int mpi_sendrecv_replace(struct rank *self, const struct buffer *buf, int dest, int sendtag,
                         int source, int recvtag, struct comm *comm, MPI_Status *status)
{
    return mpi_sendrecv(self, buf, dest, sendtag, buf, source, recvtag, comm, status);
}

int mpi_isendrecv(struct rank *self, const struct buffer *sendbuf, int dest, int sendtag,
                  const struct buffer *recvbuf, int source, int recvtag, struct comm *comm,
                  MPI_Request *request)
{
    struct sendrecv_arguments arguments = {sendbuf, recvbuf, dest, sendtag, source, recvtag, comm};

    *request = request_publish(begin(self, &arguments, false));
    return MPI_SUCCESS;
}

int mpi_isendrecv_replace(struct rank *self, const struct buffer *buf, int dest, int sendtag,
                          int source, int recvtag, struct comm *comm, MPI_Request *request)
{
    return mpi_isendrecv(self, buf, dest, sendtag, buf, source, recvtag, comm, request);
}
