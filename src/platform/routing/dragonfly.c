/*
 * Groups of chassis of routers, as in a Cray XC, with minimal routing. Green cables join the
 * routers of a chassis, black ones the chassis of a group, and blue ones the groups.
 */
#include "platform/routing/cluster.h"

#include <string.h>

struct router {
    uint32_t group, chassis, slot;
};

static struct router router_of(const struct dragonfly *fly, uint32_t host)
{
    uint32_t router = host / fly->hosts;
    uint32_t chassis = router / fly->routers;

    return (struct router){chassis / fly->chassis, chassis % fly->chassis, router % fly->routers};
}

static void add_limiter(struct route *route, const struct cluster *cluster, struct router at)
{
    const struct dragonfly *fly = &cluster->dragonfly;
    uint32_t router = (at.group * fly->chassis + at.chassis) * fly->routers + at.slot;

    route_add_member(route, &cluster->limiters, cluster->host_count + router);
}

/* How many cables join each of `members` to every other. */
static uint64_t pairs(uint64_t members)
{
    return members * (members - 1) / 2;
}

static void add_between(struct route *route, const struct cluster *cluster, uint32_t first_cable,
                        uint32_t from, uint32_t to, const struct link_spec *spec)
{
    uint32_t link = from < to ? cable_link(cluster, first_cable + pairs(to) + from, SIDE_UP)
                              : cable_link(cluster, first_cable + pairs(from) + to, SIDE_DOWN);

    route_add(route, link, spec);
}

static void go_to_slot(struct route *route, const struct cluster *cluster, struct router *at,
                       uint32_t slot)
{
    const struct dragonfly *fly = &cluster->dragonfly;
    uint32_t chassis = at->group * fly->chassis + at->chassis;

    if (at->slot == slot)
        return;
    add_limiter(route, cluster, *at);
    add_between(route, cluster, fly->first_green + chassis * pairs(fly->routers), at->slot, slot,
                &fly->green);
    at->slot = slot;
}

static void go_to_chassis(struct route *route, const struct cluster *cluster, struct router *at,
                          uint32_t chassis)
{
    const struct dragonfly *fly = &cluster->dragonfly;
    uint32_t column = at->group * fly->routers + at->slot;

    if (at->chassis == chassis)
        return;
    add_limiter(route, cluster, *at);
    add_between(route, cluster, fly->first_black + column * pairs(fly->chassis), at->chassis,
                chassis, &fly->black);
    at->chassis = chassis;
}

static void route_dragonfly(const struct cluster *cluster, uint32_t source, uint32_t destination,
                            struct route *route)
{
    const struct dragonfly *fly = &cluster->dragonfly;
    struct router at = router_of(fly, source);
    struct router target = router_of(fly, destination);

    route_add_member(route, &cluster->limiters, source);
    route_add_cable(route, cluster, source, SIDE_UP);
    if (at.group != target.group) {
        go_to_slot(route, cluster, &at, target.group);
        go_to_chassis(route, cluster, &at, 0);
        add_between(route, cluster, fly->first_blue, at.group, target.group, &fly->blue);
        add_limiter(route, cluster, at);
        at = (struct router){.group = target.group, .slot = at.group};
    }
    go_to_slot(route, cluster, &at, target.slot);
    go_to_chassis(route, cluster, &at, target.chassis);
    add_limiter(route, cluster, at);
    route_add_cable(route, cluster, destination, SIDE_DOWN);
    route_add_member(route, &cluster->limiters, destination);
}

/* Reads "COUNT,CABLES": parallel cables make one wider link. */
static bool read_tier(char **parameters, const struct cluster *cluster, uint32_t *count,
                      struct link_spec *spec)
{
    uint32_t counts[2];

    if (parse_counts(strsep(parameters, ";"), counts, 2) != 2)
        return false;
    *count = counts[0];
    *spec = cluster->cables.spec;
    spec->bandwidth *= counts[1];
    return true;
}

const char *dragonfly_shape(struct cluster *cluster, char *parameters, struct extent *extent)
{
    struct dragonfly *fly = &cluster->dragonfly;

    if (!read_tier(&parameters, cluster, &fly->groups, &fly->blue) ||
        !read_tier(&parameters, cluster, &fly->chassis, &fly->black) ||
        !read_tier(&parameters, cluster, &fly->routers, &fly->green) ||
        parse_counts(parameters, &fly->hosts, 1) != 1)
        return "a DRAGONFLY takes GROUPS,CABLES;CHASSIS,CABLES;ROUTERS,CABLES;HOSTS, such as "
               "3,4;4,3;5,1;2";
    if (fly->groups > fly->routers)
        return "a DRAGONFLY needs at least as many routers in a chassis as it has groups";

    double routers = (double)fly->groups * fly->chassis * fly->routers;
    double greens = routers * (fly->routers - 1) / 2;
    double blacks = routers * (fly->chassis - 1) / 2;
    cluster->route = route_dragonfly;
    extent->hosts = routers * fly->hosts;
    extent->nodes = extent->hosts + routers;
    extent->cables = extent->hosts + greens + blacks + (double)pairs(fly->groups);
    if (extent->cables <= MOST_LINKS) {
        fly->first_green = (uint32_t)extent->hosts;
        fly->first_black = fly->first_green + (uint32_t)greens;
        fly->first_blue = fly->first_black + (uint32_t)blacks;
    }
    return NULL;
}
