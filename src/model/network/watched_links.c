/*
 * The solver knows only constant links. So when one changes, its flows are withdrawn and start
 * again, on new paths, with the work that they have left. A link follows its profiles only while it
 * has messages, so that a profile that repeats for ever keeps no job alive.
 */
#include "model/network/watched_links.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "model/failure.h"
#include "model/machine.h"
#include "model/network/network.h"
#include "model/network/path.h"
#include "settings/settings.h"

#include <math.h>

struct watched_link {
    struct link_traits *traits;
    struct link_spec declared;
    struct list crossings;
    struct event next_change;
    double busy_seconds;
};

/* A message on one watched link. */
struct crossing {
    struct list on_link;
    struct watched_link *link;
    struct passage *passage;
    double share;
};

enum stage {
    IN_LATENCY,
    DRAINING,
    STALLED /* a link has no bandwidth */
};

/* A message on its way. */
struct passage {
    struct flow flow;
    struct transfer *transfer;
    uint32_t source, destination;
    enum stage stage;
    double work; /* left when it last started to drain */
    size_t crossing_count;
    struct crossing crossings[];
};

static struct map links;

/* The crossings of the message that is being sent. */
static struct {
    struct crossing *crossings;
    size_t count, capacity;
} draft;

static size_t passage_size(size_t crossing_count)
{
    return sizeof(struct passage) + crossing_count * sizeof(struct crossing);
}

static struct watched_link *watch(struct link_traits *traits)
{
    struct watched_link **slot =
        (struct watched_link **)map_slot(&links, &traits->link, sizeof traits->link);

    if (!*slot) {
        *slot = allocate(1, sizeof **slot);
        **slot = (struct watched_link){.traits = traits, .declared = traits->spec};
        list_init(&(*slot)->crossings);
    }
    return *slot;
}

double link_busy_seconds(uint32_t link)
{
    const struct watched_link *watched = map_get(&links, &link, sizeof link);

    return watched ? watched->busy_seconds : 0;
}

static void end_stint(struct passage *passage, double work_left)
{
    for (size_t i = 0; i < passage->crossing_count; i++) {
        const struct crossing *crossing = &passage->crossings[i];
        crossing->link->busy_seconds +=
            crossing->share * (passage->work - work_left) / crossing->link->traits->spec.bandwidth;
    }
    passage->work = work_left;
    passage->stage = STALLED;
    path_release(passage->flow.path);
}

static void on_drained(struct flow *flow)
{
    struct passage *passage = CONTAINER_OF(flow, struct passage, flow);
    struct transfer *transfer = passage->transfer;

    end_stint(passage, 0);
    for (size_t i = 0; i < passage->crossing_count; i++) {
        struct crossing *crossing = &passage->crossings[i];
        list_remove(&crossing->on_link);
        if (list_is_empty(&crossing->link->crossings))
            event_cancel(&crossing->link->next_change);
    }
    pool_give(passage, passage_size(passage->crossing_count));
    transfer->arrived(transfer);
}

static void drain(struct passage *passage)
{
    bool is_constant = true;

    passage->stage = STALLED;
    for (size_t i = 0; i < passage->crossing_count; i++) {
        const struct link_traits *traits = passage->crossings[i].link->traits;
        if (traits->spec.bandwidth == 0)
            return;
        is_constant = is_constant && !traits->bandwidth && !traits->latency;
    }
    passage->stage = DRAINING;
    passage->flow.path =
        (is_constant ? path_between : path_build)(passage->source, passage->destination);
    passage->flow.work = passage->work;
    flow_start(&passage->flow, on_drained);
}

static struct passage *passage_at(const struct list *node)
{
    return CONTAINER_OF(node, struct crossing, on_link)->passage;
}

static void on_change(struct event *event);

/* For a link that has messages, none of them draining. */
static void follow_profiles(struct watched_link *link)
{
    struct link_traits *traits = link->traits;
    const struct passage *first = passage_at(link->crossings.next);
    struct stretch state = profile_at(traits->state, engine_now, 1);
    struct stretch latency = profile_at(traits->latency, engine_now, link->declared.latency);
    struct stretch bandwidth = profile_at(traits->bandwidth, engine_now, link->declared.bandwidth);
    double until = fmin(state.until, fmin(latency.until, bandwidth.until));

    if (state.value == 0)
        failure_of_link(traits->link, "is down", traits->state, first->source, first->destination);
    if (bandwidth.value == 0 && bandwidth.until == INFINITY)
        failure_of_link(traits->link, "has no bandwidth for ever", traits->bandwidth, first->source,
                        first->destination);
    traits->spec.latency = latency.value;
    traits->spec.bandwidth = bandwidth.value;
    path_set_capacity(traits->link, bandwidth.value);
    if (until < INFINITY)
        event_schedule(&link->next_change, until, on_change);
}

static void on_change(struct event *event)
{
    struct watched_link *link = CONTAINER_OF(event, struct watched_link, next_change);

    LIST_EACH (node, &link->crossings)
        if (passage_at(node)->stage == DRAINING)
            end_stint(passage_at(node), flow_withdraw(&passage_at(node)->flow));
    follow_profiles(link);
    LIST_EACH (node, &link->crossings)
        if (passage_at(node)->stage == STALLED)
            drain(passage_at(node));
}

static void draft_crossing(struct watched_link *link, double share)
{
    for (size_t i = 0; i < draft.count; i++) {
        struct crossing *crossing = &draft.crossings[i];
        if (crossing->link == link) {
            crossing->share += link->declared.is_fatpipe ? 0 : share;
            return;
        }
    }
    draft.crossings =
        make_room(draft.crossings, draft.count, &draft.capacity, sizeof *draft.crossings);
    draft.crossings[draft.count++] = (struct crossing){.link = link, .share = share};
}

static void draft_route(const struct route *route, double share)
{
    for (size_t i = 0; i < route->count; i++) {
        struct link_traits *traits = platform_link_traits(machine, route->hops[i].link);
        if (traits)
            draft_crossing(watch(traits), share);
    }
}

static void enter_links(struct passage *passage)
{
    for (size_t i = 0; i < passage->crossing_count; i++) {
        struct crossing *crossing = &passage->crossings[i];
        struct watched_link *link = draft.crossings[i].link;
        bool was_idle = list_is_empty(&link->crossings);

        *crossing = draft.crossings[i];
        crossing->passage = passage;
        list_append(&link->crossings, &crossing->on_link);
        if (was_idle)
            follow_profiles(link);
    }
}

static void on_latency_over(struct event *event)
{
    drain(CONTAINER_OF(event, struct passage, flow.event));
}

static void carry(struct transfer *transfer, uint32_t source_host, uint32_t destination_host,
                  double payload_bytes)
{
    static struct route out;
    static struct route back;
    uint32_t back_from = destination_host;
    uint32_t back_to = source_host;
    double wire_bytes = payload_bytes + ENVELOPE_BYTES;

    /* A message that has no route is refused when it asks for its path. */
    draft.count = 0;
    platform_route(machine, source_host, destination_host, &out);
    draft_route(&out, 1);
    if (settings.cross_traffic && platform_route(machine, back_from, back_to, &back))
        draft_route(&back, CROSS_TRAFFIC_SHARE);

    struct passage *passage = pool_take(passage_size(draft.count));
    *passage = (struct passage){
        .transfer = transfer,
        .source = source_host,
        .destination = destination_host,
        .work = wire_bytes / piecewise_at(&settings.bandwidth_factor, wire_bytes),
        .crossing_count = draft.count,
    };
    enter_links(passage);

    double delay = piecewise_at(&settings.latency_factor, wire_bytes) * route_latency(&out);
    event_schedule(&passage->flow.event, engine_now + delay, on_latency_over);
}

void watched_links_start(void)
{
    struct link_traits *const *watched = NULL;
    bool is_flow_model = settings.network_model < MODEL_BUS && !settings.uses_simgrid;

    if (settings.plugins & PLUGIN_LINK_ENERGY && !is_flow_model)
        die("plugin:link_energy needs Orrery's own engine and one of its flow models");
    if (platform_watched_links(machine, &watched) == 0)
        return;
    if (settings.network_model == MODEL_BUS)
        die("network/model:bus cannot follow the profiles of this platform's links");
    if (is_flow_model)
        network_use(carry);
}
