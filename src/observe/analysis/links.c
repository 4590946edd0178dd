#include "observe/analysis/links.h"

#include "base/memory.h"
#include "base/word_map.h"
#include "model/machine.h"
#include "observe/analysis/wording.h"
#include "settings/settings.h"

#include <math.h>

enum {
    BINS_IN_ALL = 1 << 18,
    MOST_BINS = 256,
    FEWEST_BINS = 32,
    LINKS_PER_RANK = 8, /* a generous guess at how many are used */
    MOST_CROSSINGS = 1 << 16,
    LONGEST_NAME = 1024
};

/* The links between two hosts. */
struct crossing {
    uint32_t references, count;
    void *links[];
};

struct roster used_links;
struct series link_loads;

static struct sparse_array link_of_id; /* of struct used_link * */
static struct word_map crossing_of_hosts;

void links_start(void)
{
    double links = fmin(platform_link_count(machine), LINKS_PER_RANK * (double)process_count());
    size_t bin_count = MOST_BINS;

    if (settings.network_model == MODEL_BUS || settings.network_model == MODEL_IDEAL ||
        settings.network_model == MODEL_CONSTANT)
        return;
    link_of_id = sparse_array_create(platform_link_count(machine), sizeof(struct used_link *));
    while (bin_count > FEWEST_BINS && links * (double)bin_count > BINS_IN_ALL)
        bin_count /= 2;
    if (settings.report_file)
        link_loads = series_create(bin_count);
}

static struct used_link *link_of(const struct hop *hop, bool is_loopback)
{
    struct used_link **slot = sparse_array_at(&link_of_id, hop->link);

    if (!*slot) {
        *slot = roster_item_create(sizeof **slot);
        **slot = (struct used_link){.id = hop->link,
                                    .line = used_links.count,
                                    .bandwidth = hop->spec->bandwidth * settings.bandwidth_scale,
                                    .latency = hop->spec->latency * settings.latency_scale,
                                    .is_fatpipe = hop->spec->is_fatpipe,
                                    .is_loopback = true};
        (*slot)->seconds_per_byte = 1 / (*slot)->bandwidth;
        roster_add(&used_links, *slot);
        series_make_lines(&link_loads, used_links.count);
    }
    (*slot)->is_loopback &= is_loopback;
    return *slot;
}

static void release(struct crossing *crossing)
{
    if (crossing && --crossing->references == 0)
        pool_give(crossing, sizeof *crossing + crossing->count * sizeof(void *));
}

static void forget_crossings(void)
{
    for (size_t i = 0; i < crossing_of_hosts.capacity; i++)
        release(crossing_of_hosts.entries[i].value);
    word_map_destroy(&crossing_of_hosts);
}

static uint64_t key_of_hosts(uint32_t from, uint32_t to)
{
    return ((uint64_t)from << 32 | to) + 1;
}

void links_expect(uint32_t from_host, uint32_t to_host)
{
    word_map_prefetch(&crossing_of_hosts, key_of_hosts(from_host, to_host));
}

static struct crossing *add_crossing(uint32_t from, uint32_t to)
{
    static struct route route;

    if (!platform_route(machine, from, to, &route))
        return NULL;
    if (crossing_of_hosts.count == MOST_CROSSINGS)
        forget_crossings();

    struct crossing *crossing = pool_take(sizeof *crossing + route.count * sizeof(void *));
    *crossing = (struct crossing){.references = 1, .count = route.count};
    for (size_t i = 0; i < route.count; i++)
        crossing->links[i] = link_of(&route.hops[i], from == to);
    *word_map_slot(&crossing_of_hosts, key_of_hosts(from, to)) = crossing;
    return crossing;
}

/* NULL if it uses no link. */
static inline struct crossing *crossing_of(const struct passage *passage)
{
    uint32_t from = passage->from_host;
    uint32_t to = passage->to_host;

    if (passage->is_instant || !link_of_id.blocks)
        return NULL;
    if (nodes_are_modelled && from == to &&
        node_copies_between(core_at(passage->from->process.index),
                            core_at(passage->to->process.index)))
        return NULL;

    struct crossing *known = word_map_get(&crossing_of_hosts, key_of_hosts(from, to));
    return known ? known : add_crossing(from, to);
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
    double seconds = link->latency + bytes * sharers * link->seconds_per_byte;

    if (seconds > journey->seconds) {
        journey->limit = link;
        journey->seconds = seconds;
    }
}

void links_enter(const struct passage *passage, struct journey *journey)
{
    struct crossing *crossing = crossing_of(passage);

    *journey = (struct journey){.crossing = crossing, .seconds = -1};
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

struct account *links_leave(const struct passage *passage, struct journey *journey)
{
    struct crossing *crossing = journey->crossing;
    struct spread_amount load = {0};
    bool is_charted = link_loads.bins != NULL;

    if (!crossing)
        return NULL;
    if (is_charted)
        load = series_spread(&link_loads, passage->departure, engine_now, passage->bytes);
    for (size_t i = 0; i < crossing->count; i++) {
        struct used_link *link = crossing->links[i];

        weigh(link, passage->bytes, journey);
        if (--link->in_flight == 0)
            link->occupied += engine_now - link->occupied_since;
        link->messages++;
        link->bytes += passage->bytes;
        if (is_charted)
            series_add(&link_loads, link->line, &load);
    }
    release(crossing);
    return journey->limit ? &journey->limit->account : NULL;
}

const char *used_link_name(struct used_link *link)
{
    char name[LONGEST_NAME];

    if (!link->name) {
        platform_link_name(machine, link->id, name, sizeof name);
        link->name = duplicate_text(make_printable(name));
    }
    return link->name;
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
    roster_sort(&used_links, link_weight);
}
