#include "model/node/messages.h"

#include "base/memory.h"
#include "model/node/cards.h"
#include "model/node/driven.h"
#include "model/node/traffic.h"
#include "model/noise.h"
#include "settings/settings.h"

#include <math.h>

/* A message within a node. */
struct copy {
    struct list in_queue;
    struct transfer *transfer;
    struct core *from, *to;
    const struct bulk *bulk;
    double bytes, noise;
};

bool node_copies_between(const struct core *from, const struct core *to)
{
    return from->node == to->node && to->spec->copy_bandwidth[SAME_CACHE] > 0;
}

bool node_copy_needs_receiver(const struct core *from, const struct core *to, double bytes)
{
    double limit = to->spec->eager_limit;

    return limit > 0 && bytes >= limit && node_copies_between(from, to);
}

double node_latency(const struct core *from, const struct core *to)
{
    if (!node_copies_between(from, to))
        return cards_latency(from, to);
    return to->spec->latency[distance_between(from, to)] * settings.latency_scale;
}

static double missed_copy_rate(const struct node_spec *spec, double cached_rate)
{
    if (spec->uncached_copy_bandwidth > 0)
        return spec->uncached_copy_bandwidth;
    if (spec->core_memory_bandwidth > 0)
        return fmin(cached_rate, spec->core_memory_bandwidth);
    return cached_rate;
}

static struct demand demand_of_copy(const struct core *from, const struct core *to, double bytes,
                                    double working_set)
{
    const struct node_spec *spec = to->spec;
    enum distance distance = distance_between(from, to);
    double scaled = bytes / settings.bandwidth_scale;
    double missed = scaled * traffic_miss_rate(to, fmax(working_set, from->collective_bytes));
    double cached_rate = spec->copy_bandwidth[distance];
    double missed_rate = missed_copy_rate(spec, cached_rate);

    return (struct demand){.seconds = (scaled - missed) / cached_rate + missed / missed_rate,
                           .memory_bytes = spec->memory_bandwidth > 0 ? missed : 0,
                           .socket_bytes =
                               spec->socket_bandwidth > 0 && distance == SAME_NODE ? scaled : 0};
}

double node_copy_seconds(const struct core *from, const struct core *to, double bytes)
{
    return demand_of_copy(from, to, bytes, 2 * bytes).seconds;
}

static struct demand in_bulk(struct demand demand, const struct bulk *bulk)
{
    return (struct demand){.seconds = demand.seconds * bulk_per_core(bulk),
                           .memory_bytes = demand.memory_bytes * bulk_in_all(bulk),
                           .socket_bytes = demand.socket_bytes * bulk_in_all(bulk)};
}

/* Returns the date at which its message arrives. */
static double finish_copy(struct copy *copy)
{
    double latency = copy->bulk->rounds * node_latency(copy->from, copy->to);
    double arrival = engine_now + copy->noise * latency;

    event_schedule(&copy->transfer->flow.event, arrival, transfer_on_arrival);
    pool_give(copy, sizeof *copy);
    return arrival;
}

static void on_copied(void *copy)
{
    finish_copy(copy);
}

static void on_queued_copied(void *subject);

static void start_first_copy(struct core *core)
{
    struct copy *copy = CONTAINER_OF(core->copies.next, struct copy, in_queue);
    struct demand demand = demand_of_copy(copy->from, core, copy->bytes, 2 * core->batch_bytes);

    demand.seconds += core->spec->copy_setup * settings.latency_scale;
    demand.seconds *= copy->noise;
    traffic_start(core, core->working_until, in_bulk(demand, copy->bulk), on_queued_copied, copy);
}

static void on_queued_copied(void *subject)
{
    struct copy *copy = subject;
    struct core *core = copy->to;

    list_remove(&copy->in_queue);
    core->copies_arrive_at = fmax(core->copies_arrive_at, finish_copy(copy));
    if (list_is_empty(&core->copies))
        core->batch_bytes = 0;
    else
        start_first_copy(core);
    latch_lower(&core->duties);
}

static void queue_copy(struct copy *copy)
{
    struct core *core = copy->to;
    bool was_idle = list_is_empty(&core->copies);

    latch_raise(&core->duties);
    core->batch_bytes += copy->bytes;
    list_append(&core->copies, &copy->in_queue);
    if (was_idle)
        start_first_copy(core);
}

static void send_within(struct transfer *transfer, struct core *from, struct core *to, double bytes,
                        enum copier copier, const struct bulk *bulk)
{
    struct copy *copy = pool_take(sizeof *copy);

    *copy = (struct copy){.transfer = transfer,
                          .from = from,
                          .to = to,
                          .bulk = bulk,
                          .bytes = bytes,
                          .noise = noise_for_message()};
    if (copier == COPIER_QUEUED) {
        queue_copy(copy);
        return;
    }

    struct demand demand = demand_of_copy(from, to, bytes, 2 * bytes);
    const struct node_spec *spec = to->spec;
    /* A buffer that both cores write to crosses the link more than once. */
    if (copier == COPIER_CHARGED && spec->socket_eager_bandwidth > 0)
        demand.socket_bytes *= spec->socket_bandwidth / spec->socket_eager_bandwidth;
    demand.seconds *= copier == COPIER_CHARGED ? 0 : copy->noise;
    if (demand.seconds > 0 || demand_is_shared(demand))
        traffic_start(to, engine_now, in_bulk(demand, bulk), on_copied, copy);
    else
        on_copied(copy);
}

void node_send(struct transfer *transfer, struct core *from, struct core *to, double bytes,
               enum copier copier, void (*arrived)(struct transfer *transfer))
{
    transfer->arrived = arrived;
    if (node_copies_between(from, to))
        send_within(transfer, from, to, bytes, copier, &one_message);
    else if (from->node == to->node)
        network_send(transfer, from->host, to->host, bytes, arrived);
    else if (copier != COPIER_CHARGED && (drives_network(from) || drives_network(to)))
        driven_send(transfer, from, to, bytes, copier);
    else
        cards_send(transfer, from, to, bytes, copier, &one_message);
}

void node_send_in_bulk(struct transfer *transfer, struct core *from, struct core *to, double bytes,
                       enum copier copier, const struct bulk *bulk,
                       void (*arrived)(struct transfer *transfer))
{
    transfer->arrived = arrived;
    if (node_copies_between(from, to))
        send_within(transfer, from, to, bytes, copier, bulk);
    else if (from->node == to->node)
        network_send_in_bulk(transfer, from->host, to->host, bytes, bulk, arrived);
    else
        cards_send(transfer, from, to, bytes, copier, bulk);
}
