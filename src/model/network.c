/* A message waits out the latency of its route, then drains as a flow. */
#include "model/network.h"

#include "base/settings.h"
#include "model/path.h"

/* What SimGrid adds to each payload. */
enum {
    ENVELOPE_BYTES = 16
};

/* Programs send runs of equal sizes. */
static struct {
    double payload_bytes, latency_factor, work;
} latest = {.payload_bytes = -1};

void network_start(void)
{
    paths_start();
}

static void on_drained(struct flow *flow)
{
    struct transfer *transfer = CONTAINER_OF(flow, struct transfer, flow);

    path_release(flow->path);
    transfer->arrived(transfer);
}

static void on_latency_over(struct event *event)
{
    flow_start(CONTAINER_OF(event, struct flow, event), on_drained);
}

void network_send(struct transfer *transfer, uint32_t source_host, uint32_t destination_host,
                  double payload_bytes, void (*arrived)(struct transfer *transfer))
{
    struct flow *flow = &transfer->flow;

    if (payload_bytes != latest.payload_bytes) {
        double wire_bytes = payload_bytes + ENVELOPE_BYTES;
        latest.payload_bytes = payload_bytes;
        latest.latency_factor = piecewise_at(&settings.latency_factor, wire_bytes);
        latest.work = wire_bytes / piecewise_at(&settings.bandwidth_factor, wire_bytes);
    }
    transfer->arrived = arrived;
    flow->path = path_between(source_host, destination_host);
    flow->work = latest.work;
    event_schedule(&flow->event, engine_now + latest.latency_factor * flow->path->latency,
                   on_latency_over);
}
