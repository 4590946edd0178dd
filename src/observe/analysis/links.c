#include "observe/analysis/links.h"

#include "base/memory.h"
#include "model/machine.h"
#include "observe/analysis/records.h"
#include "observe/analysis/state.h"
#include "observe/analysis/wording.h"
#include "settings/settings.h"

#include <math.h>

enum {
    BINS_IN_ALL = 1 << 18,
    MOST_BINS = 256,
    FEWEST_BINS = 32,
    LINKS_PER_RANK = 8, /* a generous guess at how many are used */
    LONGEST_NAME = 1024
};

/* The links between two hosts. */
struct crossing {
    uint32_t references, count;
    struct used_link *links[];
};

struct roster used_links;
struct series link_loads;

static struct sparse_array link_of_id; /* of struct used_link * */
static struct crossing **crossing_in_slot;
static struct route_start latest_route;

bool links_are_modelled(void)
{
    return settings.network_model != MODEL_BUS && settings.network_model != MODEL_IDEAL &&
           settings.network_model != MODEL_CONSTANT;
}

void links_start(void)
{
    double links = fmin(platform_link_count(machine), LINKS_PER_RANK * (double)analysis.rank_count);
    size_t bin_count = MOST_BINS;

    if (!links_are_modelled())
        return;
    crossing_in_slot = reserve_touched(ROUTE_SLOTS, sizeof(struct crossing *));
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
        *slot = analysis_item_create(sizeof **slot);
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
        analysis_give(crossing, sizeof *crossing + crossing->count * sizeof(void *));
}

void links_begin_route(const struct route_start *start)
{
    struct crossing *crossing = analysis_take(sizeof *crossing + start->hop_count * sizeof(void *));

    *crossing = (struct crossing){.references = 1};
    release(crossing_in_slot[start->slot]);
    crossing_in_slot[start->slot] = crossing;
    latest_route = *start;
}

void links_add_hop(const struct hop *hop)
{
    struct crossing *crossing = crossing_in_slot[latest_route.slot];

    crossing->links[crossing->count++] = link_of(hop, latest_route.is_loopback);
}

/* How long the link alone would hold the message, sharing equally with those that are on it. */
static void weigh(struct used_link *link, struct journey *journey)
{
    double sharers = link->is_fatpipe ? 1 : link->in_flight;
    double seconds = link->latency + journey->bytes * sharers * link->seconds_per_byte;

    if (seconds > journey->seconds) {
        journey->limit = link;
        journey->seconds = seconds;
    }
}

void links_enter(const struct departure *departure, struct journey *journey)
{
    struct crossing *crossing =
        departure->route == NO_ROUTE ? NULL : crossing_in_slot[departure->route];

    *journey = (struct journey){crossing, NULL, -1, departure->date, departure->bytes};
    if (!crossing)
        return;
    crossing->references++;
    for (size_t i = 0; i < crossing->count; i++) {
        struct used_link *link = crossing->links[i];

        if (link->in_flight++ == 0)
            link->occupied_since = departure->date;
        weigh(link, journey);
    }
}

struct account *links_leave(struct journey *journey, double date)
{
    struct crossing *crossing = journey->crossing;
    struct spread_amount load = {0};
    bool is_charted = link_loads.bins != NULL;

    if (!crossing)
        return NULL;
    if (is_charted)
        load = series_spread(&link_loads, journey->departure, date, journey->bytes);
    for (size_t i = 0; i < crossing->count; i++) {
        struct used_link *link = crossing->links[i];

        weigh(link, journey);
        if (--link->in_flight == 0)
            link->occupied += date - link->occupied_since;
        link->messages++;
        link->bytes += journey->bytes;
        if (is_charted)
            series_add(&link_loads, link->line, &load);
    }
    TELL_LISTENERS(passage, (&(struct passage_record){journey->departure, date, journey->bytes,
                                                      crossing->links, crossing->count}));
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
