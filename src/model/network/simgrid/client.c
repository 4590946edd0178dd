/*
 * SimGrid cannot go back in time, so at the end of each instant it is let run only as far as our
 * next event. It stops sooner if a message arrives.
 */
#include "model/network/simgrid/client.h"

#include "base/memory.h"
#include "base/message.h"
#include "model/machine.h"
#include "model/network/network.h"
#include "model/network/simgrid/launch.h"
#include "model/network/simgrid/protocol.h"

#include <math.h>
#include <string.h>

struct departure {
    struct transfer *transfer;
    uint32_t source, destination;
    double bytes;
};

static struct channel *channel;
static size_t in_flight;
static uint64_t arrivals_to_read;
static struct event end_of_instant, next_stop;

/* The messages of this instant. */
static struct {
    struct departure *items;
    size_t count, capacity;
} departures;

static void require(bool is_there)
{
    if (!is_there)
        die("the SimGrid engine stopped at %.9g s, for the reason that it gives above", engine_now);
}

static void put_order(const struct departure *departure)
{
    char source[LONGEST_HOST_NAME + 1];
    char destination[LONGEST_HOST_NAME + 1];

    platform_host_name(machine, departure->source, source, sizeof source);
    platform_host_name(machine, departure->destination, destination, sizeof destination);
    struct order order = {(uintptr_t)departure->transfer, departure->bytes, strlen(source) + 1,
                          strlen(destination) + 1};
    require(channel_put(channel, &order, sizeof order) &&
            channel_put(channel, source, order.source_size) &&
            channel_put(channel, destination, order.destination_size));
}

/* Returns the date at which SimGrid stopped. */
static double run_until(double horizon)
{
    struct request_head request = {engine_now, horizon, departures.count};
    struct reply_head reply;

    require(channel_put(channel, &request, sizeof request));
    for (size_t i = 0; i < departures.count; i++)
        put_order(&departures.items[i]);
    departures.count = 0;
    require(channel_flush(channel) && channel_get(channel, &reply, sizeof reply));
    arrivals_to_read = reply.arrival_count;
    return arrivals_to_read ? fmin(reply.date, horizon) : horizon;
}

static void on_end_of_instant(struct event *event);

static void await_end_of_instant(void)
{
    if (!end_of_instant.instant)
        event_schedule_last(&end_of_instant, on_end_of_instant);
}

static void on_stop(struct event *event)
{
    (void)event;
    for (; arrivals_to_read > 0; arrivals_to_read--) {
        uint64_t ticket = 0;
        require(channel_get(channel, &ticket, sizeof ticket));
        struct transfer *transfer = (struct transfer *)(uintptr_t)ticket;
        in_flight--;
        transfer->arrived(transfer);
    }
    if (in_flight > 0)
        await_end_of_instant();
}

static void on_end_of_instant(struct event *event)
{
    double horizon = engine_next_date();

    (void)event;
    /* Another model may have woken a rank, and then the instant goes on. */
    event_schedule(&next_stop, horizon > engine_now ? run_until(horizon) : engine_now, on_stop);
}

static void carry(struct transfer *transfer, uint32_t source_host, uint32_t destination_host,
                  double payload_bytes)
{
    departures.items = make_room(departures.items, departures.count, &departures.capacity,
                                 sizeof *departures.items);
    departures.items[departures.count++] =
        (struct departure){transfer, source_host, destination_host, payload_bytes + ENVELOPE_BYTES};
    in_flight++;
    if (!next_stop.instant)
        await_end_of_instant();
}

void simgrid_engine_start(const struct placement *placement)
{
    struct reply_head greeting;

    channel = allocate_zeroed(1, sizeof *channel);
    channel->socket = simgrid_launch(placement);
    if (!channel_get(channel, &greeting, sizeof greeting))
        die("the SimGrid engine did not start, for the reason that it gives above");
    network_use(carry);
}
