#include "mpi/p2p/transfer.h"

#include "base/memory.h"
#include "compute/polling/look.h"
#include "model/network/path.h"
#include "model/node/attention.h"
#include "mpi/core/inspector.h"
#include "mpi/core/observers.h"
#include "mpi/core/status.h"
#include "mpi/p2p/costs.h"
#include "mpi/p2p/passage.h"
#include "mpi/work/work.h"
#include "settings/settings.h"

#include <stdio.h>

void (*transfer_on_difference)(const struct message *message, const struct receive *receive);

/* Most platforms give hosts no overheads of their own, and then need not be asked. */
static bool hosts_have_overheads(void)
{
    return cpus_have_overheads | nodes_have_message_overheads;
}

static inline double overhead_of(const struct piecewise *of_host, const struct piecewise *of_all,
                                 MPI_Count bytes)
{
    return piecewise_at(of_host ? of_host : of_all, (double)bytes);
}

static ALWAYS_INLINE void drop_data(struct message *message)
{
    if (UNLIKELY(message->owns_data))
        pool_give(message->data.address, message->bytes);
    message->owns_data = false;
    if (LIKELY(message->declaration.site))
        datatype_release(message->declaration.type);
}

static void unlink_send(struct message *message)
{
    if (message->send)
        message->send->message = NULL;
    message->send = NULL;
}

static void finish(struct message *message)
{
    struct send *send = message->send;
    struct receive *receive = message->receive;

    if (UNLIKELY(threads_outgrow_cache)) {
        __builtin_prefetch(&message->from->main_thread.waiter);
        __builtin_prefetch(&message->to->main_thread.waiter);
        PREFETCH(&receive->request);
    }
    unlink_send(message);
    pool_give(message, sizeof *message);
    if (send)
        request_complete(&send->request);
    request_complete(&receive->request);
}

static void on_arrival(struct transfer *transfer)
{
    struct message *message = CONTAINER_OF(transfer, struct message, transfer);

    message->has_arrived = true;
    if (LIKELY(message->receive))
        finish(message);
    else if (message->is_cancelled)
        pool_give(message, sizeof *message);
}

static ALWAYS_INLINE void launch(struct message *message)
{
    if (UNLIKELY(nodes_are_modelled))
        passage_launch(message, on_arrival);
    else if (UNLIKELY(message->bulk))
        network_send_in_bulk(&message->transfer, message->from->process.cpu->host,
                             message->to->process.cpu->host, (double)message->bytes, message->bulk,
                             on_arrival);
    else
        send_between(&message->transfer, message->from, message->to, (double)message->bytes,
                     on_arrival);
}

static void deliver(const struct message *message, struct receive *receive)
{
    const struct buffer *room = &receive->buffer;
    MPI_Count bytes = message->bytes < buffer_bytes(room) ? message->bytes : buffer_bytes(room);

    receive->unpacking = 0;
    if (UNLIKELY(!room->type->is_dense)) {
        receive->unpacking =
            (float)work_deliver(message->to, room, message->from, &message->data, bytes);
        receive->request.overhead = receive->unpacking;
        return;
    }
    buffer_copy(message->to, room, message->from, &message->data, bytes);
}

static bool sides_differ(const struct message *message, const struct buffer *room)
{
    return message->declaration.type != room->type || message->bytes != buffer_bytes(room);
}

static __attribute__((noinline)) double receive_overhead_on_host(const struct message *message)
{
    double in_node = passage_overhead(message);

    if (in_node > 0)
        return in_node;
    return overhead_of(message->to->process.cpu->spec->receive_overhead, &settings.receive_overhead,
                       message->bytes);
}

static ALWAYS_INLINE double receive_overhead(const struct message *message)
{
    if (UNLIKELY(hosts_have_overheads()))
        return receive_overhead_on_host(message);
    return piecewise_at(&settings.receive_overhead, (double)message->bytes);
}

/* The first touch of a page also waits for the page tables. */
static void prefetch_ends(const void *address, MPI_Count bytes)
{
    __builtin_prefetch(address);
    __builtin_prefetch((const void *)((uintptr_t)address + (uintptr_t)bytes - 1));
}

static ALWAYS_INLINE void prefetch_sender(const struct message *message)
{
    if (threads_outgrow_cache) {
        rank_prefetch(message->from);
        prefetch_ends(message->data.address, message->bytes);
    }
}

void receive_accept(struct receive *receive, struct message *message)
{
    if (UNLIKELY(threads_outgrow_cache)) {
        PREFETCH(&receive->request);
        PREFETCH(message->send);
        prefetch_ends(receive->buffer.address, message->bytes);
    }
    if (UNLIKELY(observers) && !message->bulk)
        OBSERVE(matched(message, receive));
    if (UNLIKELY(sides_differ(message, &receive->buffer)) && message->declaration.site &&
        receive->site && transfer_on_difference)
        transfer_on_difference(message, receive);
    /* First, so that the route's links are fetched while the data is copied. */
    if (LIKELY(!message->is_eager))
        launch(message);
    INSPECT(filling(message->to, &receive->buffer, false));
    if (LIKELY(!message->bulk))
        deliver(message, receive);
    INSPECT(filling(message->to, &receive->buffer, true));
    drop_data(message);
    if (LIKELY(!message->holds_sender))
        unlink_send(message);
    message->is_claimed = true;
    message->receive = receive;

    receive->is_matched = true;
    receive->request.source = message->entry.envelope.source;
    receive->request.tag = message->entry.envelope.tag;
    receive->request.bytes = message->bytes;
    if (LIKELY(message->costs_receiver))
        receive->request.overhead += (float)receive_overhead(message);
    if (UNLIKELY(nodes_are_modelled))
        receive->request.overhead += (float)passage_copy_seconds(message);
    if (UNLIKELY(message->bulk))
        receive->request.overhead *= (float)bulk_per_core(message->bulk);

    if (UNLIKELY(message->has_arrived))
        finish(message);
}

void probe_post(struct probe *probe)
{
    struct rank *owner = probe->request.owner;

    probe->next = owner->probes;
    owner->probes = probe;
}

static void complete_probes(struct rank *rank, const struct envelope *envelope)
{
    for (struct probe **link = &rank->probes; *link;) {
        struct probe *probe = *link;
        if (envelope_matches(&probe->pattern, envelope)) {
            *link = probe->next;
            request_complete(&probe->request);
        } else {
            link = &probe->next;
        }
    }
}

void message_offer(struct message *message)
{
    struct rank *to = message->to;

    if (UNLIKELY(threads_outgrow_cache)) {
        rank_prefetch(to);
        path_prefetch(message->from->host, to->host);
    }

    struct queue_entry *match = queue_find_receive(&to->posted, &message->entry.envelope);
    look_disturb(&to->process);
    if (message->is_eager)
        launch(message);
    else if (UNLIKELY(nodes_are_modelled))
        passage_announce(message);
    if (match) {
        queue_remove(&to->posted, match);
        receive_accept(CONTAINER_OF(match, struct receive, entry), message);
        return;
    }
    queue_append_message(&to->unexpected, &message->entry);
    if (UNLIKELY(nodes_are_modelled))
        message->entry.look = core_next_look(core_at(to->process.index));
    if (UNLIKELY(to->probes))
        complete_probes(to, &message->entry.envelope);
}

static void offer(struct message *message)
{
    if (!UNLIKELY(inspector) || !inspector->withholds(message))
        message_offer(message);
}

static void on_send_due(struct event *event)
{
    struct message *message = CONTAINER_OF(event, struct message, transfer.flow.event);

    prefetch_sender(message);
    offer(message);
}

static __attribute__((noinline)) double send_overhead_on_host(const struct message *message,
                                                              bool is_blocking)
{
    const struct host_spec *host = message->from->process.cpu->spec;
    MPI_Count bytes = message->bytes;
    double in_node = passage_overhead(message);

    if (in_node > 0)
        return in_node + passage_copy_seconds(message);
    if (is_blocking)
        return overhead_of(host->send_overhead, &settings.send_overhead, bytes);
    return overhead_of(host->isend_overhead, &settings.isend_overhead, bytes);
}

static ALWAYS_INLINE double send_overhead(const struct message *message, bool is_blocking)
{
    if (UNLIKELY(hosts_have_overheads()))
        return send_overhead_on_host(message, is_blocking);
    return piecewise_at(is_blocking ? &settings.send_overhead : &settings.isend_overhead,
                        (double)message->bytes);
}

/* For one that has its ranks and its size. Gives whether it is small enough to be detached. */
static ALWAYS_INLINE bool choose_protocol(struct message *message, enum send_mode mode)
{
    bool is_small = (double)message->bytes < settings.detached_threshold;
    bool may_leave = (double)message->bytes < settings.eager_threshold;

    if (passage_needs_receiver(message->from, message->to, message->bytes))
        is_small = may_leave = false;
    message->is_eager = may_leave;
    message->holds_sender = !is_small;
    message->costs_receiver = is_small;
    if (UNLIKELY(mode == SEND_BUFFERED)) {
        message->costs_receiver = true;
    } else if (UNLIKELY(mode == SEND_SYNCHRONOUS)) {
        message->is_eager = message->costs_receiver = false;
        message->holds_sender = true;
    }
    return is_small;
}

struct transfer_costs transfer_costs(struct rank *from, struct rank *to, MPI_Count bytes)
{
    struct message message = {.from = from, .to = to, .bytes = bytes};

    choose_protocol(&message, SEND_STANDARD);
    return (struct transfer_costs){
        .sender = send_overhead(&message, false),
        .receiver = message.costs_receiver ? (float)receive_overhead(&message) : 0,
        .handshake_leg = nodes_are_modelled ? passage_handshake_leg(&message) : 0,
        .is_eager = message.is_eager,
        .holds_sender = message.holds_sender};
}

/* It leaves after the first of each batch, and its sender goes on after the last. */
static __attribute__((noinline)) void post_in_bulk(struct message *message, double *clock)
{
    double overhead = send_overhead(message, false);

    event_schedule(&message->transfer.flow.event, *clock + message->bulk->rounds * overhead,
                   on_send_due);
    *clock += bulk_per_core(message->bulk) * overhead;
}

void message_post(struct message *message, enum send_mode mode, bool is_blocking, double *clock)
{
    bool is_small = choose_protocol(message, mode);

    if (LIKELY(!message->holds_sender))
        message->send->request.state = REQUEST_COMPLETE;
    if (UNLIKELY(message->bulk)) {
        post_in_bulk(message, clock);
        return;
    }
    if (LIKELY(is_small) || !is_blocking || mode != SEND_STANDARD)
        *clock += send_overhead(message, is_blocking);
    OBSERVE(send_posted(message, *clock, mode, is_blocking));
    if (*clock > engine_now)
        event_schedule(&message->transfer.flow.event, *clock, on_send_due);
    else
        offer(message);
}

void message_copy_data(struct message *message)
{
    if (message->owns_data)
        return;
    if (message->bytes == 0 || message->bulk) {
        message->data = buffer_of_bytes(NULL, 0);
        return;
    }
    if (UNLIKELY(folds_exist) && buffer_is_folded(&message->data)) {
        message->data = buffer_of_bytes(buffer_folded_room(message->bytes), message->bytes);
        return;
    }
    struct buffer copy = buffer_of_bytes(pool_take(message->bytes), message->bytes);
    buffer_copy(message->from, &copy, message->from, &message->data, message->bytes);
    message->data = copy;
    message->owns_data = true;
}

void send_keep_data(struct send *send)
{
    message_copy_data(send->message);
    unlink_send(send->message);
}

void message_let_sender_go(struct message *message)
{
    struct send *send = message->send;

    message->holds_sender = false;
    send_keep_data(send);
    request_complete(&send->request);
}

void message_claim(struct message *message)
{
    queue_remove(&message->to->unexpected, &message->entry);
    message->is_claimed = true;
}

static __attribute__((noinline)) void seek_among_unexpected(struct receive *receive)
{
    struct rank *owner = receive->request.owner;

    INSPECT(searching(owner, &receive->entry.envelope, true));

    struct queue_entry *match = queue_find_message(&owner->unexpected, &receive->entry.envelope);
    if (!match) {
        queue_append_receive(&owner->posted, &receive->entry);
        return;
    }

    struct message *message = CONTAINER_OF(match, struct message, entry);
    prefetch_sender(message);
    queue_remove(&owner->unexpected, match);
    if (UNLIKELY(nodes_are_modelled))
        core_count_look(core_at(owner->process.index));
    receive_accept(receive, message);
}

static ALWAYS_INLINE void seek(struct receive *receive)
{
    struct rank *owner = receive->request.owner;

    if (UNLIKELY(inspector) || !list_is_empty(&owner->unexpected.entries))
        seek_among_unexpected(receive);
    else
        queue_append_receive(&owner->posted, &receive->entry);
}

static void on_receive_due(struct event *event)
{
    seek(CONTAINER_OF(event, struct receive, posting));
}

void receive_post_unobserved(struct receive *receive, double clock)
{
    receive->is_matched = false;
    if (clock > engine_now)
        event_schedule(&receive->posting, clock, on_receive_due);
    else
        seek(receive);
}

void receive_post(struct receive *receive, double clock)
{
    OBSERVE(receive_posted(receive, clock));
    receive_post_unobserved(receive, clock);
}

void send_cancel(struct send *send)
{
    if (send->message)
        INSPECT(cancelling(send->message));

    struct message *message = send->message;
    if (!message || message->is_claimed)
        return;
    message_claim(message);
    unlink_send(message);
    drop_data(message);
    message->is_cancelled = true;
    if (!message->is_eager || message->has_arrived)
        pool_give(message, sizeof *message);
    send->request.is_cancelled = true;
    request_complete(&send->request);
}

void receive_cancel(struct receive *receive)
{
    if (receive->request.state != REQUEST_PENDING || receive->is_matched)
        return;
    queue_remove(&receive->request.owner->posted, &receive->entry);
    receive->request.is_cancelled = true;
    request_complete(&receive->request);
}

int send_retire(struct request *request)
{
    send_let_go(CONTAINER_OF(request, struct send, request));
    return MPI_SUCCESS;
}

void send_describe(const struct request *request, struct wait_report *report)
{
    const struct message *message = CONTAINER_OF(request, struct send, request)->message;

    if (!message)
        return;
    report->has_peer = true;
    report->peer = message->to->process.index;
    report->has_tag = true;
    report->tag = message->entry.envelope.tag;
    snprintf(report->detail, sizeof report->detail, "sending %lld bytes",
             (long long)message->bytes);
}

static void share_memory_to_unpack(struct receive *receive)
{
    struct request *request = &receive->request;

    request->owner->process.thread.clock += request->overhead;
    request->overhead = 0;
    work_share_memory(request->owner, request->bytes, receive->unpacking);
}

static __attribute__((noinline)) int report_unusual_receive(struct receive *receive,
                                                            MPI_Status *status)
{
    struct request *request = &receive->request;
    MPI_Count room = buffer_bytes(&receive->buffer);

    if (!receive->buffer.type->is_dense && request->bytes > 0) {
        work_record(request->owner, work_untraced(receive->unpacking));
        if (nodes_are_modelled)
            share_memory_to_unpack(receive);
        receive->unpacking = 0;
        /* As MPICH, which notices only when it unpacks. */
        const struct datatype *base = receive->buffer.type->base;
        if (request->bytes < room && base && base->is_dense && request->bytes % base->size != 0)
            return FAIL(request->owner, MPI_ERR_TYPE,
                        "the message from rank %d has %lld bytes, and so ends inside an element",
                        request->source, (long long)request->bytes);
    }
    if (request->bytes <= room)
        return MPI_SUCCESS;
    if (status)
        status_set_bytes(status, room);
    return FAIL(request->owner, MPI_ERR_TRUNCATE,
                "the message from rank %d with tag %d has %lld bytes, but the buffer holds %lld",
                request->source, request->tag, (long long)request->bytes, (long long)room);
}

int receive_report(struct request *request, MPI_Status *status)
{
    struct receive *receive = CONTAINER_OF(request, struct receive, request);

    if (LIKELY(receive->buffer.type->is_dense && request->bytes <= buffer_bytes(&receive->buffer)))
        return MPI_SUCCESS;
    return report_unusual_receive(receive, status);
}
