/* What only Cluster and Vivaldi zones hold: there, each host has its own links to the others. */
#include "platform/read/loader.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

#define SECONDS_PER_COORDINATE 1e-3

static void require_routing(const struct element *element, const struct zone *zone,
                            enum routing routing)
{
    if (zone->routing != routing)
        XML_REFUSE(element, "<%s> needs a zone with routing=\"%s\"", element->name,
                   routing == ROUTING_CLUSTER ? "Cluster" : "Vivaldi");
    refuse_children(element);
}

void load_backbone(struct loader *loader, const struct element *element, struct zone *zone)
{
    require_routing(element, zone, ROUTING_CLUSTER);
    xml_check_attributes(element, "id bandwidth latency");
    struct link_spec spec = {.bandwidth = xml_positive(element, "bandwidth", QUANTITY_BANDWIDTH),
                             .latency = xml_quantity(element, "latency", QUANTITY_TIME, NULL)};

    if (zone->backbone.spec)
        XML_REFUSE(element, "the zone has a backbone already");
    zone->backbone = add_plain_link(loader, element, xml_text(element, "id", NULL), spec);
}

void load_cabinet(struct loader *loader, const struct element *element, struct zone *zone)
{
    require_routing(element, zone, ROUTING_CLUSTER);
    xml_check_attributes(element, "id prefix suffix radical speed bw lat");
    struct link_spec *spec = platform_adopt(loader->platform, allocate(1, sizeof *spec));
    struct radical radical = read_radical(element);
    struct member *hosts = add_numbered_hosts(loader, element, zone, radical, radical.hosts);
    struct link_group group = {.naming = NAMED_AFTER_HOST,
                               .is_split = true,
                               .first_host = hosts->first_host,
                               .spec = spec};

    *spec = (struct link_spec){.bandwidth = xml_positive(element, "bw", QUANTITY_BANDWIDTH),
                               .latency = xml_quantity(element, "lat", QUANTITY_TIME, NULL)};
    hosts->up = (struct hop){add_links(loader, element, group, hosts->count), spec};
    hosts->down = (struct hop){hosts->up.link + 1, spec};
}

static struct hop read_side(const struct loader *loader, const struct element *element,
                            const char *attribute)
{
    struct named_link link = read_link(loader, element, attribute);

    if (link.is_split)
        XML_REFUSE(element, "the link '%.200s' is SPLITDUPLEX: add _UP or _DOWN to its name",
                   xml_text(element, attribute, NULL));
    return link.hop;
}

void load_host_link(struct loader *loader, const struct element *element, struct zone *zone)
{
    require_routing(element, zone, ROUTING_CLUSTER);
    xml_check_attributes(element, "id up down");
    struct point point = read_point(loader, element, "id");
    struct member *host = member_at(point);

    if (point.zone != zone || host->kind != MEMBER_HOSTS)
        XML_REFUSE(element, "id=\"%.200s\" is no host of this zone", xml_text(element, "id", NULL));
    if (host->up.spec)
        XML_REFUSE(element, "the host '%.200s' has its links already",
                   xml_text(element, "id", NULL));
    host->up = read_side(loader, element, "up");
    host->down = read_side(loader, element, "down");
}

static struct hop add_peer_link(struct loader *loader, const struct element *element,
                                const char *attribute, const char *side)
{
    char *name = format_text("link_%s_%s", xml_text(element, "id", NULL), side);
    struct link_spec spec = {.bandwidth = xml_positive(element, attribute, QUANTITY_BANDWIDTH)};
    struct hop hop = add_plain_link(loader, element, name, spec);

    free(name);
    return hop;
}

void load_peer(struct loader *loader, const struct element *element, struct zone *zone)
{
    require_routing(element, zone, ROUTING_VIVALDI);
    xml_check_attributes(element, "id speed bw_in bw_out lat coordinates speed_file "
                                  "availability_file state_file");
    struct member *host = add_single_host(loader, element, zone);

    host->up = add_peer_link(loader, element, "bw_out", "UP");
    host->down = add_peer_link(loader, element, "bw_in", "DOWN");
}

void read_coordinates(struct loader *loader, const struct element *element, struct zone *zone)
{
    if (!xml_has(element, "coordinates"))
        return;

    const char *text = xml_text(element, "coordinates", NULL);
    char *list = duplicate_text(text);
    char *rest = list;
    double values[3] = {0};
    bool is_right = true;

    for (size_t i = 0; i < LENGTH_OF(values); i++) {
        const char *word = strtok_r(rest, BLANKS, &rest);
        is_right = is_right && word && units_parse(word, QUANTITY_PLAIN, &values[i]);
        values[i] *= SECONDS_PER_COORDINATE;
    }
    if (!is_right || strtok_r(rest, BLANKS, &rest))
        XML_REFUSE(element, "coordinates=\"%.200s\" are not three numbers, such as 25.5 9.4 1.4",
                   text);
    free(list);

    struct coordinates place = {values[0], values[1], fabs(values[2])};
    zone->members[zone->member_count - 1].coordinates =
        platform_adopt(loader->platform, duplicate(&place, 1, sizeof place));
}

/* An inner zone is where its gateway is, which is known by its name. */
void find_vivaldi_gateways(const struct loader *loader, struct zone *zone)
{
    for (size_t i = 0; i < zone->member_count; i++) {
        struct member *member = &zone->members[i];
        struct point gateway = {0};
        if (member->kind != MEMBER_ZONE)
            continue;

        char *name = format_text("router_%s", member->zone->name);
        if (find_point(loader, name, &gateway) && is_inside(gateway, member->zone)) {
            member->gateway = gateway;
            member->coordinates = member_at(gateway)->coordinates;
        }
        free(name);
    }
}
