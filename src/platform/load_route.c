#include "platform/loader.h"

#include <stdlib.h>

static struct point find_node(const struct loader *loader, const struct element *element,
                              const char *attribute)
{
    const char *name = xml_text(element, attribute, NULL);
    uint32_t node = 0;

    if (!names_find(&loader->platform->names, name, &node))
        XML_REFUSE(element, "%s=\"%.200s\" names no host or router", attribute, name);
    return node < FIRST_ROUTER ? platform_point_of(loader->platform, node)
                               : loader->routers[node - FIRST_ROUTER];
}

static struct point find_zone(const struct loader *loader, const struct element *element,
                              const char *attribute)
{
    const char *name = xml_text(element, attribute, NULL);
    const struct named_zone *named = map_get_text(&loader->zones, name);

    if (!named)
        XML_REFUSE(element, "%s=\"%.200s\" names no zone or cluster", attribute, name);
    return named->zone->place;
}

static struct point find_end(const struct loader *loader, const struct element *element,
                             const char *attribute, const struct zone *zone, bool is_zone)
{
    struct point end = (is_zone ? find_zone : find_node)(loader, element, attribute);

    if (end.zone != zone)
        XML_REFUSE(element, "%s=\"%.200s\" is not directly inside the zone that has this <%s>",
                   attribute, xml_text(element, attribute, NULL), element->name);
    return end;
}

static struct point find_gateway(const struct loader *loader, const struct element *element,
                                 const char *attribute, struct point zone)
{
    struct point gateway = find_node(loader, element, attribute);

    for (struct point above = gateway; above.zone; above = above.zone->place)
        if (is_same_point(above, zone))
            return gateway;
    XML_REFUSE(element, "%s=\"%.200s\" is not inside the zone that it is the gateway of", attribute,
               xml_text(element, attribute, NULL));
}

static struct hop read_hop(const struct loader *loader, const struct element *element,
                           bool is_reversed)
{
    if (!xml_is(element, "link_ctn"))
        refuse_element(element);
    xml_check_attributes(element, "id direction");
    refuse_children(element);

    const char *name = xml_text(element, "id", NULL);
    const struct named_link *link = map_get_text(&loader->links, name);
    int side = xml_choice(element, "direction", "UP DOWN NONE", "NONE");
    if (!link)
        XML_REFUSE(element, "id=\"%.200s\" names no link", name);
    if (!link->is_split)
        return (struct hop){link->link, link->spec};
    if (side > SIDE_DOWN)
        XML_REFUSE(element, "the link '%.200s' is SPLITDUPLEX: give direction=\"UP\" or \"DOWN\"",
                   name);
    return (struct hop){link->link + (is_reversed ? !side : side), link->spec};
}

static struct declared_route *declare(struct loader *loader, const struct element *element,
                                      struct point from, struct point to, bool is_reversed)
{
    struct route_key key = {from.zone->number, from.index, to.index};
    struct declared_route **slot =
        (struct declared_route **)map_slot(&loader->platform->routes, &key, sizeof key);
    size_t count = 0;

    if (*slot)
        XML_REFUSE(element,
                   "line %ld already gives the route from '%.200s' to '%.200s' (a route goes both "
                   "ways unless it has symmetrical=\"NO\")",
                   (*slot)->line, xml_text(element, is_reversed ? "dst" : "src", NULL),
                   xml_text(element, is_reversed ? "src" : "dst", NULL));
    XML_EACH_CHILD (child, element)
        count++;
    if (count == 0)
        XML_REFUSE(element, "<%s> needs at least one <link_ctn>", element->name);

    struct declared_route *route = allocate_zeroed(1, sizeof *route + count * sizeof(struct hop));
    route->line = element->line;
    XML_EACH_CHILD (child, element) {
        size_t position = is_reversed ? count - 1 - route->count : route->count;
        route->hops[position] = read_hop(loader, child, is_reversed);
        route->count++;
    }
    *slot = route;
    return route;
}

void load_route(struct loader *loader, const struct element *element, const struct zone *zone,
                bool joins_zones)
{
    xml_check_attributes(element,
                         joins_zones ? "src dst gw_src gw_dst symmetrical" : "src dst symmetrical");
    struct point from = find_end(loader, element, "src", zone, joins_zones);
    struct point to = find_end(loader, element, "dst", zone, joins_zones);
    bool is_symmetrical = xml_choice(element, "symmetrical", "NO YES", "YES");
    struct declared_route *out = declare(loader, element, from, to, false);

    if (joins_zones) {
        out->exit = find_gateway(loader, element, "gw_src", from);
        out->entrance = find_gateway(loader, element, "gw_dst", to);
    }
    if (is_symmetrical && !is_same_point(from, to)) {
        struct declared_route *back = declare(loader, element, to, from, true);
        back->exit = out->entrance;
        back->entrance = out->exit;
    }
}
