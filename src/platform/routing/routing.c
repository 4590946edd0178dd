/*
 * The lowest zone above both ends decides a route. Where it leads from one inner zone to another,
 * the legs between the ends and those zones' gateways are found in the same way.
 */
#include "platform/routing/cluster.h"
#include "platform/routing/graph.h"

#include <math.h>

/* A route in the making. */
struct journey {
    const struct platform *platform;
    struct route *route;
    struct point at;
};

static bool go_between_zones(struct journey *journey, struct point to);

static inline bool go(struct journey *journey, struct point to)
{
    struct point from = journey->at;

    if (from.zone != to.zone || !to.zone->cluster)
        return go_between_zones(journey, to);
    cluster_route(to.zone->cluster, from.index, to.index, journey->route);
    return true;
}

/* A host that is itself the gateway adds nothing. */
static bool reach(struct journey *journey, struct point to)
{
    return is_same_point(journey->at, to) || go(journey, to);
}

static bool follow(struct journey *journey, const struct declared_route *declared, struct point to)
{
    if (declared->exit.zone && !reach(journey, declared->exit))
        return false;
    for (size_t i = 0; i < declared->count; i++)
        route_add(journey->route, declared->hops[i].link, declared->hops[i].spec);
    journey->at = declared->entrance.zone ? declared->entrance : to;
    return true;
}

static bool follow_chain(struct journey *journey, struct point start, struct point end,
                         struct point to)
{
    const struct declared_route *const *steps = NULL;
    size_t count = graph_search(start.zone->graph, start.index, end.index, &steps);

    for (size_t i = count; i-- > 0;)
        if (!follow(journey, steps[i], to))
            return false;
    return count > 0;
}

static void add_once(struct route *route, size_t first_hop, struct hop hop, uint32_t offset)
{
    for (size_t i = first_hop; i < route->count; i++)
        if (route->hops[i].link == hop.link + offset)
            return;
    if (hop.spec)
        route_add(route, hop.link + offset, hop.spec);
}

/* Up, across the backbone, and down. Only a host with links of its own brings in the backbone. */
static void cross_star(struct route *route, struct point start, struct point end)
{
    const struct member *from = member_at(start);
    const struct member *to = member_at(end);
    size_t first_hop = route->count;

    add_once(route, first_hop, from->up, 2 * (start.index - from->first_index));
    if (from->up.spec || to->down.spec)
        add_once(route, first_hop, start.zone->backbone, 0);
    add_once(route, first_hop, to->down, 2 * (end.index - to->first_index));
}

static bool cross_plane(struct journey *journey, struct point start, struct point end,
                        struct point to)
{
    const struct member *leaving = member_at(start);
    const struct member *entering = member_at(end);
    const struct coordinates *a = leaving->coordinates;
    const struct coordinates *b = entering->coordinates;

    if (!a || !b || (leaving->gateway.zone && !reach(journey, leaving->gateway)))
        return false;
    cross_star(journey->route, start, end);
    journey->route->distance += hypot(a->x - b->x, a->y - b->y) + a->height + b->height;
    journey->at = entering->gateway.zone ? entering->gateway : to;
    return true;
}

/* The zone that is `steps` above this one, or NULL if that is not strictly inside `limit`. */
static const struct zone *zone_above(const struct zone *zone, int steps, const struct zone *limit)
{
    if (zone->depth - steps <= limit->depth)
        return NULL;
    while (steps-- > 0)
        zone = zone->place.zone;
    return zone;
}

static const struct declared_route *bypass_between(const struct platform *platform,
                                                   const struct zone *zone, const struct zone *from,
                                                   const struct zone *to)
{
    if (!from || !to)
        return NULL;
    struct route_key key = {zone->number + BETWEEN_ZONES, from->number, to->number};
    return map_get(&platform->bypasses, &key, sizeof key);
}

/* Of those between zones, the innermost pair wins. */
static const struct declared_route *find_bypass(const struct platform *platform,
                                                const struct zone *zone, struct point from,
                                                struct point to)
{
    const struct declared_route *bypass = NULL;
    int deepest = from.zone->depth > to.zone->depth ? from.zone->depth : to.zone->depth;

    if (from.zone == to.zone) {
        struct route_key key = {zone->number, from.index, to.index};
        return map_get(&platform->bypasses, &key, sizeof key);
    }
    for (int far = 0; far < deepest - zone->depth; far++) {
        for (int near = 0; near <= far && !bypass; near++) {
            bypass = bypass_between(platform, zone, zone_above(from.zone, near, zone),
                                    zone_above(to.zone, far, zone));
            if (!bypass)
                bypass = bypass_between(platform, zone, zone_above(from.zone, far, zone),
                                        zone_above(to.zone, near, zone));
        }
    }
    return bypass;
}

/* From the part of a zone that holds the journey's position to the part that holds `to`. */
static bool cross_zone(struct journey *journey, struct point start, struct point end,
                       struct point to)
{
    const struct zone *zone = start.zone;
    struct route_key key = {zone->number, start.index, end.index};
    const struct declared_route *declared =
        zone->has_bypasses ? find_bypass(journey->platform, zone, journey->at, to) : NULL;

    if (!declared && zone->graph && start.index != end.index)
        return follow_chain(journey, start, end, to);
    if (!declared)
        declared = map_get(&journey->platform->routes, &key, sizeof key);
    if (declared)
        return follow(journey, declared, to);
    if (zone->routing == ROUTING_VIVALDI)
        return cross_plane(journey, start, end, to);
    if (zone->routing != ROUTING_CLUSTER)
        return false;
    cross_star(journey->route, start, end);
    journey->at = to;
    return true;
}

static bool go_between_zones(struct journey *journey, struct point to)
{
    struct point start = journey->at;
    struct point end = to;

    while (start.zone != end.zone) {
        if (start.zone->depth > end.zone->depth)
            start = start.zone->place;
        else
            end = end.zone->place;
    }
    return cross_zone(journey, start, end, to) && reach(journey, to);
}

static COLD void apply_link_traits(const struct platform *platform, struct route *route)
{
    for (size_t i = 0; i < route->count; i++) {
        const struct link_traits *traits = platform_link_traits(platform, route->hops[i].link);
        if (traits)
            route->hops[i].spec = &traits->spec;
    }
}

bool platform_route(const struct platform *platform, uint32_t source, uint32_t destination,
                    struct route *route)
{
    struct journey journey = {platform, route, platform_point_of(platform, source)};

    route->count = 0;
    route->distance = 0;
    if (!go(&journey, platform_point_of(platform, destination)) ||
        (route->count == 0 && route->distance == 0)) {
        route->count = 0;
        route->distance = 0;
        if (source != destination)
            return false;
        route_add(route, LOOPBACK_LINK, &platform->loopback);
    }
    if (UNLIKELY(platform->link_traits.count > 0))
        apply_link_traits(platform, route);
    return true;
}
