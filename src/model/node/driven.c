/*
 * Ranks that only test now and then are hardly ever inside MPI together. So the sender's part
 * comes first, and a receiver that joins late makes up for what it has missed.
 */
#include "model/node/driven.h"

#include "base/memory.h"
#include "model/node/attention.h"
#include "settings/settings.h"

#include <math.h>

struct driven {
    struct transfer transfer;
    struct transfer *original;
    struct core *from, *to;
    double bytes;
    double departed, joined; /* dates */
    double busy_seconds;     /* its time on the way, less the latency */
    enum copier copier;
    bool holds_sender;
    int awaited; /* of its arrival and of its receiver */
};

static void on_received(struct event *event)
{
    struct driven *driven = CONTAINER_OF(event, struct driven, transfer.flow.event);

    driven->original->arrived(driven->original);
    if (drives_network(driven->to))
        latch_lower(&driven->to->duties);
    pool_give(driven, sizeof *driven);
}

static void count_down(struct driven *driven)
{
    if (--driven->awaited == 0)
        event_schedule(&driven->transfer.flow.event,
                       fmax(engine_now, driven->joined + driven->busy_seconds), on_received);
}

static void on_carried(struct transfer *transfer)
{
    struct driven *driven = CONTAINER_OF(transfer, struct driven, transfer);
    double latency = cards_latency(driven->from, driven->to);

    driven->busy_seconds = engine_now - driven->departed - latency;
    if (driven->holds_sender)
        latch_lower(&driven->from->duties);
    count_down(driven);
}

static void join(void *subject)
{
    struct driven *driven = subject;

    latch_raise(&driven->to->duties);
    driven->joined = engine_now;
    count_down(driven);
}

static void depart(void *subject)
{
    struct driven *driven = subject;

    driven->departed = engine_now;
    if (driven->holds_sender)
        latch_raise(&driven->from->duties);
    if (drives_network(driven->to))
        core_ask(driven->to, join, driven);
    cards_send(&driven->transfer, driven->from, driven->to, driven->bytes, driven->copier,
               &one_message);
}

void driven_send(struct transfer *transfer, struct core *from, struct core *to, double bytes,
                 enum copier copier)
{
    struct driven *driven = pool_take(sizeof *driven);
    bool is_long = bytes >= settings.detached_threshold;

    *driven = (struct driven){.transfer.arrived = on_carried,
                              .original = transfer,
                              .from = from,
                              .to = to,
                              .bytes = bytes,
                              .copier = copier,
                              .holds_sender = drives_network(from) && is_long,
                              .awaited = 1 + drives_network(to)};
    if (drives_network(from) && (is_long || copier == COPIER_ASKED))
        core_ask(from, depart, driven);
    else
        depart(driven);
}
