#include "platform/read/loader.h"
#include "platform/routing/cluster.h"

static const struct zone *read_zone(const struct loader *loader, const struct element *element,
                                    const char *attribute)
{
    const char *name = xml_text(element, attribute, NULL);
    const struct zone *zone = map_get_text(&loader->zones, name);

    if (!zone)
        XML_REFUSE(element, "%s=\"%.200s\" names no zone or cluster", attribute, name);
    return zone;
}

static uint32_t index_in(const struct zone *zone, struct point end, const struct element *element,
                         const char *attribute)
{
    if (end.zone != zone)
        XML_REFUSE(element, "%s=\"%.200s\" is not directly inside the zone that has this <%s>",
                   attribute, xml_text(element, attribute, NULL), element->name);
    return end.index;
}

static struct point read_gateway(const struct loader *loader, const struct element *element,
                                 const char *attribute, const struct zone *zone)
{
    struct point gateway = read_point(loader, element, attribute);

    if (!is_inside(gateway, zone))
        XML_REFUSE(element, "%s=\"%.200s\" is not inside the zone that it is the gateway of",
                   attribute, xml_text(element, attribute, NULL));
    return gateway;
}

static struct hop read_hop(const struct loader *loader, const struct element *element,
                           bool is_reversed)
{
    if (!xml_is(element, "link_ctn"))
        refuse_element(element);
    xml_check_attributes(element, "id direction");
    refuse_children(element);

    struct named_link link = read_link(loader, element, "id");
    int side = xml_choice(element, "direction", "UP DOWN NONE", "NONE");
    if (!link.is_split)
        return link.hop;
    if (side > SIDE_DOWN)
        XML_REFUSE(element, "the link '%.200s' is SPLITDUPLEX: give direction=\"UP\" or \"DOWN\"",
                   xml_text(element, "id", NULL));
    return (struct hop){link.hop.link + (is_reversed ? !side : side), link.hop.spec};
}

/* Where a route goes. Only one between zones has gateways. */
struct ends {
    struct route_key key;
    struct point exit, entrance;
    bool is_reversed;
};

static struct declared_route *declare(const struct loader *loader, const struct element *element,
                                      struct map *routes, struct ends ends)
{
    struct declared_route **slot =
        (struct declared_route **)map_slot(routes, &ends.key, sizeof ends.key);
    size_t count = 0;

    if (*slot)
        XML_REFUSE(element, "line %ld already gives the route from '%.200s' to '%.200s'%s",
                   (*slot)->line, xml_text(element, ends.is_reversed ? "dst" : "src", NULL),
                   xml_text(element, ends.is_reversed ? "src" : "dst", NULL),
                   routes == &loader->platform->routes
                       ? " (a route goes both ways unless it has symmetrical=\"NO\")"
                       : "");
    XML_EACH_CHILD (child, element)
        count++;
    if (count == 0)
        XML_REFUSE(element, "<%s> needs at least one <link_ctn>", element->name);

    struct declared_route *route = allocate(1, sizeof *route + count * sizeof(struct hop));
    *route = (struct declared_route){.source = ends.key.source,
                                     .destination = ends.key.destination,
                                     .exit = ends.exit,
                                     .entrance = ends.entrance,
                                     .line = element->line};
    XML_EACH_CHILD (child, element) {
        size_t position = ends.is_reversed ? count - 1 - route->count : route->count;
        route->hops[position] = read_hop(loader, child, ends.is_reversed);
        route->count++;
    }
    *slot = route;
    return route;
}

static void add_one_way(struct loader *loader, const struct element *element, struct zone *zone,
                        struct ends ends)
{
    zone->routes = make_room(zone->routes, zone->route_count, &zone->route_capacity,
                             sizeof(struct declared_route *));
    zone->routes[zone->route_count++] = declare(loader, element, &loader->platform->routes, ends);
}

static void add_route(struct loader *loader, const struct element *element, struct zone *zone,
                      struct ends ends)
{
    bool is_loop = ends.key.source == ends.key.destination;
    bool is_star = zone->routing == ROUTING_CLUSTER || zone->routing == ROUTING_VIVALDI;
    struct ends back = {
        {zone->number, ends.key.destination, ends.key.source}, ends.entrance, ends.exit, true};

    if (zone->routing == ROUTING_NONE || (is_star && !is_loop))
        XML_REFUSE(element, "a zone with routing=\"%s\" takes no <%s>: use Full or Floyd",
                   xml_text(element->parent, "routing", NULL), element->name);
    add_one_way(loader, element, zone, ends);
    if (xml_choice(element, "symmetrical", "NO YES", "YES") && !is_loop)
        add_one_way(loader, element, zone, back);
}

void load_route(struct loader *loader, const struct element *element, struct zone *zone)
{
    struct ends ends = {.key.zone = zone->number};

    xml_check_attributes(element, "src dst symmetrical");
    ends.key.source = index_in(zone, read_point(loader, element, "src"), element, "src");
    ends.key.destination = index_in(zone, read_point(loader, element, "dst"), element, "dst");
    add_route(loader, element, zone, ends);
}

void load_zone_route(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(element, "src dst gw_src gw_dst symmetrical");
    const struct zone *from = read_zone(loader, element, "src");
    const struct zone *to = read_zone(loader, element, "dst");
    struct ends ends = {.key.zone = zone->number};

    ends.key.source = index_in(zone, from->place, element, "src");
    ends.key.destination = index_in(zone, to->place, element, "dst");
    ends.exit = read_gateway(loader, element, "gw_src", from);
    ends.entrance = read_gateway(loader, element, "gw_dst", to);
    add_route(loader, element, zone, ends);
}

static void add_bypass(struct loader *loader, const struct element *element, struct zone *zone,
                       struct ends ends, bool is_in_place)
{
    if (!is_in_place) {
        XML_WARN(element, "this <%s> has no effect, as its ends are not %s the zone that has it",
                 element->name, ends.exit.zone ? "both inside" : "directly inside");
        return;
    }
    declare(loader, element, &loader->platform->bypasses, ends);
    zone->has_bypasses = true;
}

void load_bypass(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(element, "src dst");
    struct point from = read_point(loader, element, "src");
    struct point to = read_point(loader, element, "dst");
    struct ends ends = {.key = {zone->number, from.index, to.index}};

    add_bypass(loader, element, zone, ends, from.zone == zone && to.zone == zone);
}

void load_zone_bypass(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(element, "src dst gw_src gw_dst");
    const struct zone *from = read_zone(loader, element, "src");
    const struct zone *to = read_zone(loader, element, "dst");
    struct ends ends = {.key = {zone->number + BETWEEN_ZONES, from->number, to->number}};

    ends.exit = read_gateway(loader, element, "gw_src", from);
    ends.entrance = read_gateway(loader, element, "gw_dst", to);
    add_bypass(loader, element, zone, ends,
               is_inside(from->place, zone) && is_inside(to->place, zone));
}
