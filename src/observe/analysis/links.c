#include "observe/analysis/links.h"

#include "base/memory.h"
#include "model/machine.h"
#include "observe/analysis/wording.h"
#include "settings/settings.h"

#include <math.h>

enum {
    BINS_IN_ALL = 1 << 22,
    MOST_BINS = 512,
    FEWEST_BINS = 16,
    LINKS_PER_RANK = 8, /* a generous guess at how many are used */
    LONGEST_NAME = 1024
};

struct roster used_links;

static struct sparse_array link_of_id; /* of struct used_link * */
static size_t bin_count = MOST_BINS;

void links_start(void)
{
    double links = fmin(platform_link_count(machine), LINKS_PER_RANK * (double)process_count());

    if (settings.network_model == MODEL_BUS || settings.network_model == MODEL_IDEAL ||
        settings.network_model == MODEL_CONSTANT)
        return;
    link_of_id = sparse_array_create(platform_link_count(machine), sizeof(struct used_link *));
    while (bin_count > FEWEST_BINS && links * (double)bin_count > BINS_IN_ALL)
        bin_count /= 2;
}

static struct used_link *link_of(const struct hop *hop, bool is_loopback)
{
    struct used_link **slot = sparse_array_at(&link_of_id, hop->link);

    if (!*slot) {
        struct used_link link = {.id = hop->link,
                                 .bandwidth = hop->spec->bandwidth * settings.bandwidth_scale,
                                 .latency = hop->spec->latency * settings.latency_scale,
                                 .is_fatpipe = hop->spec->is_fatpipe,
                                 .is_loopback = true,
                                 .load.count = bin_count};
        *slot = roster_add(&used_links, duplicate(&link, 1, sizeof link));
    }
    (*slot)->is_loopback &= is_loopback;
    return *slot;
}

const struct roster *links_crossed(const struct passage *passage)
{
    static struct route route;
    static struct roster crossed;
    uint32_t from = passage->from_host;
    uint32_t to = passage->to_host;

    crossed.count = 0;
    if (passage->is_instant)
        return &crossed;
    if (nodes_are_modelled && from == to &&
        node_copies_between(core_at(passage->from->process.index),
                            core_at(passage->to->process.index)))
        return &crossed;
    if (!link_of_id.blocks || !platform_route(machine, from, to, &route))
        return &crossed;
    for (size_t i = 0; i < route.count; i++)
        roster_add(&crossed, link_of(&route.hops[i], from == to));
    return &crossed;
}

/* How long the link alone would hold the message, sharing equally with those that are on it. */
static void weigh(struct used_link *link, double bytes, struct limit *limit)
{
    double sharers = link->is_fatpipe ? 1 : link->in_flight;
    double seconds = link->latency + bytes * sharers / link->bandwidth;

    if (!limit->link || seconds > limit->seconds)
        *limit = (struct limit){link, seconds};
}

void links_enter(const struct passage *passage, struct limit *limit)
{
    const struct roster *crossed = links_crossed(passage);

    for (size_t i = 0; i < crossed->count; i++) {
        struct used_link *link = crossed->items[i];

        if (link->in_flight++ == 0)
            link->occupied_since = engine_now;
        weigh(link, passage->bytes, limit);
    }
}

void links_leave(const struct passage *passage, struct limit *limit)
{
    const struct roster *crossed = links_crossed(passage);

    for (size_t i = 0; i < crossed->count; i++) {
        struct used_link *link = crossed->items[i];

        weigh(link, passage->bytes, limit);
        if (--link->in_flight == 0)
            link->occupied += engine_now - link->occupied_since;
        link->messages++;
        link->bytes += passage->bytes;
        if (settings.report_file)
            series_add(&link->load, passage->departure, engine_now, passage->bytes);
    }
}

double used_link_seconds(const struct used_link *link)
{
    return fmin(link->bytes / link->bandwidth, link->occupied);
}

static double link_weight(const void *link)
{
    return used_link_seconds(link);
}

void links_resolve(void)
{
    for (size_t i = 0; i < used_links.count; i++) {
        struct used_link *link = used_links.items[i];
        char name[LONGEST_NAME];

        platform_link_name(machine, link->id, name, sizeof name);
        link->name = duplicate_text(make_printable(name));
    }
    roster_sort(&used_links, link_weight);
}
