#include "mpi/p2p/exchange.h"

#include "base/memory.h"
#include "mpi/calls/point_to_point.h"
#include "mpi/core/inspector.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/buffered.h"
#include "mpi/p2p/internal.h"
#include "mpi/work/work.h"

#include <stdio.h>

/* Every real MPI copies this much in MPI_Isend, and programs rely on it without knowing. */
enum {
    MOST_COPIED_AT_ONCE = 256
};

/* A send that outlives its call, with what it needs to start again. */
struct lasting_send {
    struct send send;
    struct buffer data;
    int dest, tag;
    enum send_mode mode;
};

static __attribute__((noinline)) void post_packed(struct send *send, struct destination to,
                                                  const struct buffer *data, enum send_mode mode,
                                                  bool is_blocking)
{
    struct rank *self = send->request.owner;
    struct packed_data packed = work_pack(self, data);
    const struct buffer copy = buffer_of_bytes(packed.copy, buffer_bytes(data));

    work_charge_on(self, copy.count, work_untraced(packed.seconds));
    to.takes_data = packed.copy != NULL;
    send_post(send, to, packed.copy ? &copy : data, mode, is_blocking, &self->process.thread.clock);
}

static ALWAYS_INLINE int begin_send(struct send *send, const struct buffer *data, int dest, int tag,
                                    enum send_mode mode, bool is_blocking)
{
    struct rank *self = send->request.owner;
    struct comm *comm = request_comm(&send->request);

    send->message = NULL;
    if (UNLIKELY(dest == MPI_PROC_NULL)) {
        send->request.source = MPI_PROC_NULL;
        send->request.state = REQUEST_COMPLETE;
        return MPI_SUCCESS;
    }

    if (UNLIKELY(inspector))
        mode = inspector->send_begun(send, data, tag, mode, is_blocking);

    struct destination to = destination_in(comm, dest, tag);
    to.declaration = (struct declaration){data->type, self->caller->call->site};
    if (UNLIKELY(mode == SEND_BUFFERED))
        return bsend_post(send, comm, to, data, is_blocking);
    if (UNLIKELY(!data->type->is_dense))
        post_packed(send, to, data, mode, is_blocking);
    else
        send_post(send, to, data, mode, is_blocking, &self->process.thread.clock);
    return MPI_SUCCESS;
}

int send_begin(struct send *send, const struct buffer *data, int dest, int tag, enum send_mode mode,
               bool is_blocking)
{
    return begin_send(send, data, dest, tag, mode, is_blocking);
}

void receive_begin(struct receive *receive)
{
    if (UNLIKELY(receive->entry.envelope.source == MPI_PROC_NULL)) {
        receive->request.source = MPI_PROC_NULL;
        receive->request.state = REQUEST_COMPLETE;
        return;
    }
    receive->site = receive->request.owner->caller->call->site;
    receive_post(receive, receive->request.owner->process.thread.clock);
}

void describe_pattern(const struct comm *comm, const struct envelope *pattern,
                      struct wait_report *report)
{
    report->has_peer = true;
    report->peer =
        pattern->source == MPI_ANY_SOURCE ? -1 : group_process(comm->peers, pattern->source);
    report->has_tag = true;
    report->tag = pattern->tag == MPI_ANY_TAG ? -1 : pattern->tag;
    snprintf(report->detail, sizeof report->detail, "receiving");
}

static struct receive *receive_of(const struct request *request)
{
    return CONTAINER_OF(request, struct receive, request);
}

static void describe_receive(const struct request *request, struct wait_report *report)
{
    describe_pattern(request_comm(request), &receive_of(request)->entry.envelope, report);
}

static const struct request_kind send_in_call = {.retire = send_retire, .describe = send_describe};

const struct request_kind receive_in_call = {.report = receive_report,
                                             .describe = describe_receive};

int mpi_send(struct rank *self, const struct buffer *buf, int dest, int tag, struct comm *comm,
             int mode)
{
    struct send send;

    request_init(&send.request, &send_in_call, self, &comm->scope);
    int error = begin_send(&send, buf, dest, tag, mode, true);
    if (UNLIKELY(error))
        return error;
    request_await(&send.request);
    send_let_go(&send);
    return MPI_SUCCESS;
}

static void init_receive(struct receive *receive, const struct request_kind *kind,
                         struct rank *self, struct comm *comm, const struct buffer *buffer,
                         struct envelope pattern)
{
    request_init(&receive->request, kind, self, &comm->scope);
    receive->entry.envelope = pattern;
    receive->buffer = *buffer;
}

int mpi_recv(struct rank *self, const struct buffer *buf, int source, int tag, struct comm *comm,
             MPI_Status *status)
{
    struct receive receive;

    init_receive(&receive, &receive_in_call, self, comm, buf,
                 (struct envelope){comm->context, source, tag});
    receive_begin(&receive);
    return request_run(&receive.request, status);
}

static struct lasting_send *lasting_send_of(struct request *request)
{
    return CONTAINER_OF(request, struct lasting_send, send.request);
}

static int start_send(struct request *request)
{
    struct lasting_send *send = lasting_send_of(request);
    int error = send_begin(&send->send, &send->data, send->dest, send->tag, send->mode, false);
    struct message *message = send->send.message;

    if (message && !message->holds_sender && message->bytes <= MOST_COPIED_AT_ONCE)
        message_copy_data(message);
    return error;
}

static int cancel_send(struct request *request)
{
    send_cancel(&lasting_send_of(request)->send);
    return MPI_SUCCESS;
}

static void destroy_send(struct request *request)
{
    struct lasting_send *send = lasting_send_of(request);

    datatype_release(send->data.type);
    comm_release(request_comm(request));
    pool_give(send, sizeof *send);
}

static const struct request_kind lasting_send_kind = {
    .start = start_send,
    .cancel = cancel_send,
    .retire = send_retire,
    .describe = send_describe,
    .destroy = destroy_send,
};

int mpi_isend(struct rank *self, const struct buffer *buf, int dest, int tag, struct comm *comm,
              MPI_Request *request, int mode, int persistent)
{
    struct lasting_send *send = pool_take(sizeof *send);

    request_init(&send->send.request, &lasting_send_kind, self, &comm_hold(comm)->scope);
    send->send.message = NULL;
    send->data = *buf;
    send->dest = dest;
    send->tag = tag;
    send->mode = mode;
    datatype_hold(buf->type);
    return request_launch(&send->send.request, persistent, request);
}

static int start_receive(struct request *request)
{
    receive_begin(receive_of(request));
    return MPI_SUCCESS;
}

static int cancel_receive(struct request *request)
{
    receive_cancel(receive_of(request));
    return MPI_SUCCESS;
}

static void destroy_receive(struct request *request)
{
    datatype_release(receive_of(request)->buffer.type);
    comm_release(request_comm(request));
    pool_give(receive_of(request), sizeof(struct receive));
}

static const struct request_kind lasting_receive_kind = {
    .start = start_receive,
    .cancel = cancel_receive,
    .report = receive_report,
    .describe = describe_receive,
    .destroy = destroy_receive,
};

struct receive *receive_create(struct rank *self, struct comm *comm, const struct buffer *buffer,
                               int source, int tag)
{
    struct receive *receive = pool_take(sizeof *receive);

    init_receive(receive, &lasting_receive_kind, self, comm_hold(comm), buffer,
                 (struct envelope){comm->context, source, tag});
    datatype_hold(buffer->type);
    return receive;
}

int mpi_irecv(struct rank *self, const struct buffer *buf, int source, int tag, struct comm *comm,
              MPI_Request *request, int persistent)
{
    return request_launch(&receive_create(self, comm, buf, source, tag)->request, persistent,
                          request);
}

void p2p_receive_bytes(struct rank *self, struct envelope envelope, void *data, size_t size)
{
    static const struct request_kind undescribed = {0};
    struct receive receive;

    request_init(&receive.request, &undescribed, self, NULL);
    receive.entry.envelope = envelope;
    receive.buffer = buffer_of_bytes(data, (MPI_Count)size);
    receive.site = 0;
    receive_post(&receive, self->process.thread.clock);
    request_run(&receive.request, MPI_STATUS_IGNORE);
}
