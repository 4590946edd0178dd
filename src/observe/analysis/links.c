#include "observe/analysis/links.h"

#include "base/map.h"
#include "base/memory.h"
#include "model/machine.h"
#include "observe/analysis/wording.h"
#include "settings/settings.h"

#include <math.h>

enum {
    BINS_IN_ALL = 1 << 18,
    MOST_BINS = 256,
    FEWEST_BINS = 32,
    LINKS_PER_RANK = 8, /* a generous guess at how many are used */
    KEPT_CROSSINGS = 1 << 15,
    LONGEST_NAME = 1024
};

/* The links between two hosts. */
struct crossing {
    size_t references;
    uint64_t hosts;
    size_t count;
    void *links[];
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

static void release(struct crossing *crossing)
{
    if (crossing && --crossing->references == 0)
        pool_give(crossing, sizeof *crossing + crossing->count * sizeof(void *));
}

/* NULL if it uses no link. */
static struct crossing *crossing_of(const struct passage *passage)
{
    static struct crossing *kept[KEPT_CROSSINGS];
    static struct route route;
    uint32_t from = passage->from_host;
    uint32_t to = passage->to_host;
    uint64_t hosts = (uint64_t)from << 32 | to;
    struct crossing **slot = &kept[hash_word(hosts) % KEPT_CROSSINGS];

    if (passage->is_instant || !link_of_id.blocks)
        return NULL;
    if (nodes_are_modelled && from == to &&
        node_copies_between(core_at(passage->from->process.index),
                            core_at(passage->to->process.index)))
        return NULL;
    if (*slot && (*slot)->hosts == hosts)
        return *slot;
    if (!platform_route(machine, from, to, &route))
        return NULL;
    release(*slot);
    *slot = pool_take(sizeof **slot + route.count * sizeof(void *));
    **slot = (struct crossing){1, hosts, route.count};
    for (size_t i = 0; i < route.count; i++)
        (*slot)->links[i] = link_of(&route.hops[i], from == to);
    return *slot;
}

const struct roster *links_crossed(const struct passage *passage)
{
    static struct roster crossed;
    struct crossing *crossing = crossing_of(passage);

    crossed = (struct roster){crossing ? crossing->links : NULL, crossing ? crossing->count : 0, 0};
    return &crossed;
}

/* How long the link alone would hold the message, sharing equally with those that are on it. */
static void weigh(struct used_link *link, double bytes, struct journey *journey)
{
    double sharers = link->is_fatpipe ? 1 : link->in_flight;
    double seconds = link->latency + bytes * sharers / link->bandwidth;

    if (!journey->limit || seconds > journey->seconds) {
        journey->limit = link;
        journey->seconds = seconds;
    }
}

void links_enter(const struct passage *passage, struct journey *journey)
{
    struct crossing *crossing = crossing_of(passage);

    *journey = (struct journey){.crossing = crossing};
    if (!crossing)
        return;
    crossing->references++;
    for (size_t i = 0; i < crossing->count; i++) {
        struct used_link *link = crossing->links[i];

        if (link->in_flight++ == 0)
            link->occupied_since = engine_now;
        weigh(link, passage->bytes, journey);
    }
}

static void chart_batch(struct used_link *link)
{
    series_add(&link->load, link->batch.departure, link->batch.arrival, link->batch.bytes);
}

/* Messages that come and go within a bin of each other are charted as one, which spares misses. */
static void add_load(struct used_link *link, const struct passage *passage)
{
    double leeway = link->load.width / 2;

    if (fabs(passage->departure - link->batch.departure) >= leeway ||
        engine_now - link->batch.first_arrival >= leeway) {
        chart_batch(link);
        link->batch = (struct batch){.departure = passage->departure, .first_arrival = engine_now};
    }
    link->batch.arrival = engine_now;
    link->batch.bytes += passage->bytes;
}

struct account *links_leave(const struct passage *passage, struct journey *journey)
{
    struct crossing *crossing = journey->crossing;

    for (size_t i = 0; crossing && i < crossing->count; i++) {
        struct used_link *link = crossing->links[i];

        weigh(link, passage->bytes, journey);
        if (--link->in_flight == 0)
            link->occupied += engine_now - link->occupied_since;
        link->messages++;
        link->bytes += passage->bytes;
        if (settings.report_file)
            add_load(link, passage);
    }
    release(crossing);
    return journey->limit ? &journey->limit->account : NULL;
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

        chart_batch(link);
        platform_link_name(machine, link->id, name, sizeof name);
        link->name = duplicate_text(make_printable(name));
    }
    roster_sort(&used_links, link_weight);
}
