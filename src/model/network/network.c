/* In the flow model, a message waits out the latency of its route, then drains as a flow. */
#include "model/network/network.h"

#include "base/message.h"
#include "model/network/bus.h"
#include "model/network/convoy.h"
#include "model/network/path.h"
#include "model/noise.h"
#include "settings/settings.h"

#include <math.h>
#include <sys/param.h>

/* Stands for a latency scale of 0 where that would divide. */
static const double LEAST_LATENCY_SCALE = 1e-9;

/* NULL for the flow model. */
static network_carrier *carrier;

static double empty_latency_factor;

/* Programs send runs of equal sizes. */
static struct {
    double payload_bytes, latency_factor, work;
    double link_work; /* which leaves out a bandwidth factor below 1 */
} latest = {.payload_bytes = -1};

static void scale_factors(struct piecewise *factors, double scale)
{
    factors->otherwise *= scale;
    for (int i = 0; i < factors->count; i++)
        factors->pieces[i].constant *= scale;
}

/*
 * Scaling every link is a change of units, which leaves the platform and its profiles as they are.
 * The window and the sharing penalty are in bytes, so they go with bandwidth times latency.
 */
static void apply_scales(void)
{
    double byte_scale =
        settings.bandwidth_scale * fmax(settings.latency_scale, LEAST_LATENCY_SCALE);

    scale_factors(&settings.latency_factor, settings.latency_scale);
    scale_factors(&settings.bandwidth_factor, settings.bandwidth_scale);
    settings.tcp_gamma /= byte_scale;
    settings.weight_s /= byte_scale;
}

void transfer_on_arrival(struct event *event)
{
    struct transfer *transfer = CONTAINER_OF(event, struct transfer, flow.event);

    transfer->arrived(transfer);
}

static void carry_ideally(struct transfer *transfer, uint32_t source_host,
                          uint32_t destination_host, double payload_bytes)
{
    (void)source_host, (void)destination_host, (void)payload_bytes;
    event_schedule(&transfer->flow.event, engine_now, transfer_on_arrival);
}

void network_start(void)
{
    apply_scales();
    empty_latency_factor = piecewise_at(&settings.latency_factor, ENVELOPE_BYTES);
    paths_start();
    if (settings.network_model == MODEL_IDEAL)
        carrier = carry_ideally;
    if (settings.network_model == MODEL_BUS) {
        bus_start();
        carrier = bus_carry;
    }
    if (settings.network_noise > 0 && (carrier || settings.uses_simgrid))
        die("orrery/network-noise does not work with the bus or ideal network, or with "
            "network/engine:simgrid");
}

void network_use(network_carrier *engine)
{
    carrier = engine;
}

bool network_takes_bulk(void)
{
    return !carrier && settings.network_noise == 0;
}

static void on_drained(struct flow *flow)
{
    struct transfer *transfer = CONTAINER_OF(flow, struct transfer, flow);

    path_release(flow->path);
    transfer->arrived(transfer);
}

static void on_drained_by_detour(struct flow *flow)
{
    struct transfer *transfer = CONTAINER_OF(flow, struct transfer, flow);
    double date = engine_now;

    if (transfer->exit)
        date = turnstile_pass(transfer->exit, date, bulk_in_all(transfer->bulk));
    path_release(flow->path);
    if (date > engine_now)
        event_schedule(&flow->event, date, transfer_on_arrival);
    else
        transfer->arrived(transfer);
}

static void on_detour_entered(struct event *event)
{
    flow_start(CONTAINER_OF(event, struct flow, event), on_drained_by_detour);
}

static void on_detour_entered_in_company(struct event *event)
{
    convoy_start_flow(CONTAINER_OF(event, struct flow, event), on_drained_by_detour);
}

static __attribute__((noinline)) void compute_factors(double payload_bytes)
{
    double wire_bytes = payload_bytes + ENVELOPE_BYTES;

    latest.payload_bytes = payload_bytes;
    latest.latency_factor = piecewise_at(&settings.latency_factor, wire_bytes);
    latest.work = wire_bytes / piecewise_at(&settings.bandwidth_factor, wire_bytes);
    latest.link_work = MIN(latest.work, wire_bytes / settings.bandwidth_scale);
}

static inline void look_up_factors(double payload_bytes)
{
    if (UNLIKELY(payload_bytes != latest.payload_bytes))
        compute_factors(payload_bytes);
}

void network_send(struct transfer *transfer, uint32_t source_host, uint32_t destination_host,
                  double payload_bytes, void (*arrived)(struct transfer *transfer))
{
    struct flow *flow = &transfer->flow;

    transfer->arrived = arrived;
    if (UNLIKELY(carrier)) {
        carrier(transfer, source_host, destination_host, payload_bytes);
        return;
    }
    look_up_factors(payload_bytes);
    flow->path = path_between(source_host, destination_host);

    double noise = noise_for_message();
    flow->work = noise * latest.work;
    flow_start_at(flow, engine_now + noise * latest.latency_factor * flow->path->latency,
                  on_drained);
}

/* The flow is set up for one message, which would start after `wait` in each round. */
static void start_in_bulk(struct flow *flow, const struct bulk *bulk, double date, double wait,
                          void (*start)(struct event *event))
{
    flow->path = path_multiply(flow->path, bulk->cores * bulk->batch);
    flow->path->tick = (float)bulk->tick;
    flow->work *= bulk->rounds;
    date += bulk->rounds * wait;
    /* If it can, it starts early by as much as it ends late, on average. */
    if (bulk->tick > 0) {
        paths_have_ticks = true;
        date = floor(date / bulk->tick) * bulk->tick;
        date += date < engine_now ? bulk->tick : 0;
    }
    event_schedule(&flow->event, date, start);
}

void network_send_in_bulk(struct transfer *transfer, uint32_t source_host,
                          uint32_t destination_host, double payload_bytes, const struct bulk *bulk,
                          void (*arrived)(struct transfer *transfer))
{
    struct flow *flow = &transfer->flow;
    /* A convoy would wait for a tick for each of its riders. */
    bool may_have_company = source_host == destination_host && bulk->tick == 0;

    look_up_factors(payload_bytes);
    transfer->arrived = arrived;
    transfer->exit = NULL;
    flow->path = path_between(source_host, destination_host);
    flow->work = latest.work;
    start_in_bulk(flow, bulk, engine_now,
                  latest.latency_factor * (flow->path->latency + bulk->extra_latency),
                  may_have_company ? on_detour_entered_in_company : on_detour_entered);
}

struct route_times network_route_times(uint32_t source_host, uint32_t destination_host,
                                       double payload_bytes)
{
    struct path *path = path_between(source_host, destination_host);

    look_up_factors(payload_bytes);

    struct route_times times = {.latency = path->latency,
                                .wait = latest.latency_factor * path->latency,
                                .drain = latest.work / path->solo_rate,
                                .link_drain = latest.link_work / path->solo_rate};
    path_release(path);
    return times;
}

bool network_routes_meet(uint32_t source_host, uint32_t destination_host, uint32_t other_source,
                         uint32_t other_destination)
{
    struct path *one = path_between(source_host, destination_host);
    struct path *other = path_between(other_source, other_destination);
    bool do_meet = false;

    /* A share below 1 is only that of acknowledgements. */
    for (const struct link_use *use = one->uses; use < one->uses + one->use_count; use++) {
        for (uint32_t i = 0; i < other->use_count; i++)
            do_meet |=
                use->link == other->uses[i].link && MIN(use->share, other->uses[i].share) >= 1;
    }
    path_release(one);
    path_release(other);
    return do_meet;
}

/* A factor above an empty message's was fitted to whole ping-pongs, and so holds the handshake. */
static double factor_after_handshake(double factor)
{
    return factor > empty_latency_factor ? fmax(0, factor - 2 * empty_latency_factor) : factor;
}

void network_send_by(struct transfer *transfer, uint32_t source_host, uint32_t destination_host,
                     double payload_bytes, const struct detour *detour,
                     void (*arrived)(struct transfer *transfer))
{
    struct flow *flow = &transfer->flow;
    double noise = noise_for_message();

    look_up_factors(payload_bytes);
    transfer->arrived = arrived;
    transfer->exit = detour->exit;
    transfer->bulk = detour->bulk;
    flow->path = path_between(source_host, destination_host);
    if (detour->link_count > 0)
        flow->path = path_extend(flow->path, detour->links, detour->link_count);
    flow->work = noise * latest.link_work;

    double factor = detour->follows_handshake ? factor_after_handshake(latest.latency_factor)
                                              : latest.latency_factor;
    double wait = factor * (flow->path->latency + detour->latency);
    if (latest.work > latest.link_work)
        wait += (latest.work - latest.link_work) / flow->path->solo_rate;
    if (UNLIKELY(detour->bulk != &one_message))
        start_in_bulk(flow, detour->bulk, engine_now + detour->delay,
                      wait + factor * detour->bulk->extra_latency, on_detour_entered);
    else
        event_schedule(&flow->event, engine_now + detour->delay + noise * wait,
                       detour->may_have_company ? on_detour_entered_in_company : on_detour_entered);
}

/* The two legs of a handshake ask in turn. */
static double latency_of_route(uint32_t source_host, uint32_t destination_host)
{
    static struct {
        uint32_t source, destination;
        double latency;
    } last = {.source = UINT32_MAX};

    if (last.source != source_host || last.destination != destination_host) {
        struct path *path = path_between(source_host, destination_host);

        last.source = source_host;
        last.destination = destination_host;
        last.latency = path->latency;
        path_release(path);
    }
    return last.latency;
}

double network_latency(uint32_t source_host, uint32_t destination_host, double in_cards)
{
    return empty_latency_factor * (latency_of_route(source_host, destination_host) + in_cards);
}
