/*
 * A message that waits for its receive is announced first. Within a node, the receiver then copies
 * it. Between nodes, the receiver or its card replies, and the data follow.
 */
#include "mpi/p2p/passage.h"

#include "model/node/attention.h"
#include "mpi/core/observers.h"

static struct core *sender_of(const struct message *message)
{
    return core_at(message->from->process.index);
}

static struct core *receiver_of(const struct message *message)
{
    return core_at(message->to->process.index);
}

static bool is_copy(const struct message *message)
{
    return node_copies_between(sender_of(message), receiver_of(message));
}

static bool has_handshake(const struct message *message)
{
    return is_copy(message) || receiver_of(message)->spec->progress != PROGRESS_UNSTATED;
}

/* The date at which its announcement reaches the receiver. */
static double *announced(struct message *message)
{
    return &message->transfer.flow.end_date;
}

static double end_of_handshake_leg(const struct message *message)
{
    double latency = node_latency(sender_of(message), receiver_of(message));

    return engine_now + (UNLIKELY(message->bulk) ? message->bulk->rounds * latency : latency);
}

static void depart(struct message *message)
{
    struct transfer *transfer = &message->transfer;
    enum copier copier = message->is_eager ? COPIER_CHARGED : COPIER_QUEUED;

    if (UNLIKELY(message->bulk))
        node_send_in_bulk(transfer, sender_of(message), receiver_of(message),
                          (double)message->bytes, copier, message->bulk, transfer->arrived);
    else
        send_copied_by(transfer, message->from, message->to, (double)message->bytes, copier,
                       transfer->arrived);
}

static void on_reply(struct event *event)
{
    depart(CONTAINER_OF(event, struct message, transfer.flow.event));
}

static void answer(struct message *message)
{
    if (is_copy(message))
        depart(message);
    else
        event_schedule(&message->transfer.flow.event, end_of_handshake_leg(message), on_reply);
}

static void answer_late(void *message)
{
    OBSERVE(noticed(message));
    answer(message);
}

static void on_announced(struct event *event)
{
    struct message *message = CONTAINER_OF(event, struct message, transfer.flow.event);
    struct core *core = receiver_of(message);
    bool needs_core = is_copy(message) || core->spec->progress >= PROGRESS_BY_CORE;

    if (!needs_core || core_is_attentive(core))
        answer(message);
    else
        core_ask(core, answer_late, message);
}

void passage_announce(struct message *message)
{
    if (has_handshake(message))
        *announced(message) = end_of_handshake_leg(message);
}

double passage_handshake_leg(const struct message *message)
{
    return has_handshake(message) ? node_latency(sender_of(message), receiver_of(message)) : 0;
}

void passage_launch(struct message *message, void (*arrived)(struct transfer *transfer))
{
    message->transfer.arrived = arrived;
    if (message->is_eager || !has_handshake(message))
        depart(message);
    else
        event_schedule(&message->transfer.flow.event, *announced(message), on_announced);
}

double passage_find_overhead(const struct message *message)
{
    return is_copy(message) ? sender_of(message)->spec->message_overhead : 0;
}

double passage_copy_seconds(const struct message *message)
{
    if (!message->is_eager || !is_copy(message))
        return 0;
    return node_copy_seconds(sender_of(message), receiver_of(message), (double)message->bytes);
}
