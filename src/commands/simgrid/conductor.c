/* SimGrid's C interface sends only while blocking, so an actor carries each message in flight. */
#include "commands/simgrid/conductor.h"

#include "base/memory.h"
#include "base/message.h"
#include "model/network/simgrid/protocol.h"
#include "platform/platform.h"

#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>
#include <stdlib.h>
#include <unistd.h>

/* Dates closer than this, in proportion, differ only by rounding. */
static const double ROUNDING = 1e-14;

struct carrier {
    sg_sem_t has_work;
    sg_host_t source, destination;
    double bytes;
    uint64_t ticket, serial;
    struct carrier *next_idle;
};

static struct channel channel = {.socket = STDIN_FILENO};
static struct carrier *idle;
static sg_sem_t has_arrivals;

static struct {
    struct carrier **items;
    size_t count, capacity;
} arrivals;

static void require(bool is_there)
{
    if (!is_there)
        _exit(EXIT_SUCCESS);
}

static void carry(int argc, char **argv)
{
    struct carrier *self = sg_actor_self_get_data();

    (void)argc, (void)argv;
    for (;;) {
        sg_sem_acquire(self->has_work);
        sg_host_sendto(self->source, self->destination, self->bytes);
        arrivals.items =
            make_room(arrivals.items, arrivals.count, &arrivals.capacity, sizeof *arrivals.items);
        arrivals.items[arrivals.count++] = self;
        if (arrivals.count == 1)
            sg_sem_release(has_arrivals);
    }
}

static struct carrier *take_carrier(void)
{
    struct carrier *carrier = idle;

    if (carrier) {
        idle = carrier->next_idle;
        return carrier;
    }
    carrier = allocate_zeroed(1, sizeof *carrier);
    carrier->has_work = sg_sem_init(0);
    sg_actor_t actor = sg_actor_init("message", sg_host_self());
    sg_actor_set_data(actor, carrier);
    sg_actor_start(actor, carry, 0, NULL);
    return carrier;
}

static sg_host_t get_host(size_t name_size)
{
    char name[LONGEST_HOST_NAME + 1];

    require(name_size <= sizeof name && channel_get(&channel, name, name_size));
    sg_host_t host = sg_host_by_name(name);
    if (!host)
        die("SimGrid's platform has no host %s", name);
    return host;
}

static void start_message(void)
{
    static uint64_t started;
    struct order order;

    require(channel_get(&channel, &order, sizeof order));
    struct carrier *carrier = take_carrier();
    carrier->source = get_host(order.source_size);
    carrier->destination = get_host(order.destination_size);
    carrier->bytes = order.bytes;
    carrier->ticket = order.ticket;
    carrier->serial = started++;
    sg_sem_release(carrier->has_work);
}

/* SimGrid would round the smallest wait up to its precision. */
static bool is_ahead(double date)
{
    return date > simgrid_get_clock() * (1 + ROUNDING);
}

static void await_arrival(double horizon)
{
    while (arrivals.count == 0 && is_ahead(horizon)) {
        if (isinf(horizon))
            sg_sem_acquire(has_arrivals);
        else
            sg_sem_acquire_timeout(has_arrivals, horizon - simgrid_get_clock());
        /* Lets the other carriers of this date report. */
        sg_actor_yield();
    }
}

static int compare_serials(const void *first, const void *second)
{
    uint64_t a = (*(struct carrier *const *)first)->serial;
    uint64_t b = (*(struct carrier *const *)second)->serial;

    return (a > b) - (a < b);
}

static void reply(void)
{
    struct reply_head head = {simgrid_get_clock(), arrivals.count};

    require(channel_put(&channel, &head, sizeof head));
    if (arrivals.count > 1)
        qsort(arrivals.items, arrivals.count, sizeof *arrivals.items, compare_serials);
    for (size_t i = 0; i < arrivals.count; i++) {
        struct carrier *carrier = arrivals.items[i];
        require(channel_put(&channel, &carrier->ticket, sizeof carrier->ticket));
        carrier->next_idle = idle;
        idle = carrier;
    }
    arrivals.count = 0;
    require(channel_flush(&channel));
}

static void conduct(int argc, char **argv)
{
    (void)argc, (void)argv;
    has_arrivals = sg_sem_init(0);
    for (;;) {
        struct request_head request;
        reply();
        require(channel_get(&channel, &request, sizeof request));
        if (is_ahead(request.date))
            sg_actor_sleep_until(request.date);
        for (uint64_t i = 0; i < request.order_count; i++)
            start_message();
        await_arrival(request.horizon);
    }
}

void conductor_create(void)
{
    sg_host_t *hosts = sg_host_list();

    sg_actor_start(sg_actor_init("conductor", hosts[0]), conduct, 0, NULL);
    free(hosts);
}
