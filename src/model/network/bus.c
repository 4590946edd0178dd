/*
 * A message waits out its latency, then takes its resources in a fixed order, keeping those that
 * it has while it queues for the next. The order rules out deadlock.
 */
#include "model/network/bus.h"

#include "base/memory.h"
#include "base/message.h"
#include "model/machine.h"
#include "settings/settings.h"

#include <math.h>

enum {
    MOST_NEEDS = 3
};

/* Interchangeable links or buses, given out first come, first served. Zero is an idle one. */
struct resource {
    size_t taken;
    struct trip *first_waiting, *last_waiting;
};

struct node {
    struct resource output, input, local_buses;
};

struct trip {
    struct event event;
    struct transfer *transfer;
    double duration;
    struct need {
        struct resource *resource;
        size_t limit;
    } needs[MOST_NEEDS];
    int need_count, held_count;
    struct trip *next_waiting;
};

static struct sparse_array nodes;
static struct resource buses;

void bus_start(void)
{
    nodes = sparse_array_create(platform_host_count(machine), sizeof(struct node));
}

static struct node *node_of(uint32_t host)
{
    return sparse_array_at(&nodes, host);
}

static void queue_for(struct resource *resource, struct trip *trip)
{
    trip->next_waiting = NULL;
    if (resource->first_waiting)
        resource->last_waiting->next_waiting = trip;
    else
        resource->first_waiting = trip;
    resource->last_waiting = trip;
}

static void on_trip_over(struct event *event);

static void take_resources(struct trip *trip)
{
    for (; trip->held_count < trip->need_count; trip->held_count++) {
        const struct need *need = &trip->needs[trip->held_count];
        if (need->resource->taken == need->limit) {
            queue_for(need->resource, trip);
            return;
        }
        need->resource->taken++;
    }
    event_schedule(&trip->event, engine_now + trip->duration, on_trip_over);
}

static void release(struct resource *resource)
{
    struct trip *next = resource->first_waiting;

    resource->taken--;
    if (next) {
        resource->first_waiting = next->next_waiting;
        take_resources(next);
    }
}

static void on_trip_over(struct event *event)
{
    struct trip *trip = CONTAINER_OF(event, struct trip, event);
    struct transfer *transfer = trip->transfer;

    while (trip->held_count > 0)
        release(trip->needs[--trip->held_count].resource);
    pool_give(trip, sizeof *trip);
    transfer->arrived(transfer);
}

static void on_latency_over(struct event *event)
{
    take_resources(CONTAINER_OF(event, struct trip, event));
}

static void add_need(struct trip *trip, struct resource *resource, size_t limit)
{
    if (limit > 0)
        trip->needs[trip->need_count++] = (struct need){resource, limit};
}

static struct link_spec summarise_route(uint32_t source, uint32_t destination)
{
    static struct route route;
    struct link_spec whole = {.bandwidth = INFINITY};

    if (!platform_route(machine, source, destination, &route)) {
        char from[LONGEST_HOST_NAME + 1];
        char to[LONGEST_HOST_NAME + 1];
        platform_host_name(machine, source, from, sizeof from);
        platform_host_name(machine, destination, to, sizeof to);
        die("the platform has no route from %s to %s: set bus/latency and bus/bandwidth", from, to);
    }
    for (size_t i = 0; i < route.count; i++) {
        whole.latency += route.hops[i].spec->latency;
        whole.bandwidth = fmin(whole.bandwidth, route.hops[i].spec->bandwidth);
    }
    return whole;
}

static struct link_spec channel_between(uint32_t source, uint32_t destination)
{
    const struct bus_settings *given = source == destination ? &settings.local_bus : &settings.bus;
    struct link_spec channel = {0};

    if (given->latency < 0 || given->bandwidth < 0)
        channel = summarise_route(source, destination);
    if (given->latency >= 0)
        channel.latency = given->latency;
    if (given->bandwidth >= 0)
        channel.bandwidth = given->bandwidth;
    channel.latency *= settings.latency_scale;
    channel.bandwidth *= settings.bandwidth_scale;
    return channel;
}

void bus_carry(struct transfer *transfer, uint32_t source, uint32_t destination, double bytes)
{
    struct link_spec channel = channel_between(source, destination);
    struct trip *trip = pool_take(sizeof *trip);

    *trip = (struct trip){.transfer = transfer, .duration = bytes / channel.bandwidth};
    if (source == destination) {
        add_need(trip, &node_of(source)->local_buses, settings.local_bus.buses);
    } else {
        add_need(trip, &node_of(source)->output, settings.output_links);
        add_need(trip, &node_of(destination)->input, settings.input_links);
        add_need(trip, &buses, settings.bus.buses);
    }
    event_schedule(&trip->event, engine_now + channel.latency, on_latency_over);
}
