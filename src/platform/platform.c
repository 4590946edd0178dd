#include "platform/structure.h"

#include <stdlib.h>

void *platform_adopt(struct platform *platform, void *block)
{
    platform->blocks = make_room(platform->blocks, platform->block_count, &platform->block_capacity,
                                 sizeof *platform->blocks);
    platform->blocks[platform->block_count++] = block;
    return block;
}

void platform_destroy(struct platform *platform)
{
    for (size_t i = 0; i < platform->block_count; i++)
        free(platform->blocks[i]);
    free(platform->blocks);
    map_destroy(&platform->routes, free);
    names_destroy(&platform->names);
    free(platform->groups);
    free(platform);
}

uint32_t platform_host_count(const struct platform *platform)
{
    return platform->host_count;
}

uint32_t platform_link_count(const struct platform *platform)
{
    return platform->link_count;
}

static inline const struct host_group *group_of(const struct platform *platform, uint32_t host)
{
    const struct host_group *group = platform->groups;

    for (size_t count = platform->group_count; count > 1; count -= count / 2)
        if (group[count / 2].first_host <= host)
            group += count / 2;
    return group;
}

const struct host_spec *platform_host(const struct platform *platform, uint32_t host)
{
    return group_of(platform, host)->spec;
}

void platform_host_name(const struct platform *platform, uint32_t host, char *name, size_t size)
{
    const struct host_group *group = group_of(platform, host);
    const struct name_run *run = &platform->names.runs[group->first_run];

    for (size_t count = group->run_count; count > 1; count -= count / 2)
        if (run[count / 2].first_node <= host)
            run += count / 2;
    name_run_spell(run, host - run->first_node, name, size);
}

bool platform_find_host(const struct platform *platform, const char *name, uint32_t *host)
{
    return names_find(&platform->names, name, host) && *host < FIRST_ROUTER;
}

struct point platform_point_of(const struct platform *platform, uint32_t host)
{
    const struct host_group *group = group_of(platform, host);

    return (struct point){group->first_point.zone,
                          group->first_point.index + (host - group->first_host)};
}

/* The route that the lowest zone above both points declares between the parts that hold them. */
static const struct declared_route *find_declared(const struct platform *platform,
                                                  struct point from, struct point to)
{
    while (from.zone != to.zone) {
        if (from.zone->depth > to.zone->depth)
            from = from.zone->place;
        else
            to = to.zone->place;
    }
    struct route_key key = {from.zone->number, from.index, to.index};
    return map_get(&platform->routes, &key, sizeof key);
}

static bool append_route(const struct platform *platform, struct point from, struct point to,
                         struct route *route);

/* A host that is itself the gateway adds nothing. */
static bool append_leg(const struct platform *platform, struct point from, struct point to,
                       struct route *route)
{
    return is_same_point(from, to) || append_route(platform, from, to, route);
}

static bool append_declared(const struct platform *platform, struct point from, struct point to,
                            struct route *route)
{
    const struct declared_route *declared = find_declared(platform, from, to);

    if (!declared)
        return false;
    if (declared->exit.zone && !append_leg(platform, from, declared->exit, route))
        return false;
    for (size_t i = 0; i < declared->count; i++)
        route_add(route, declared->hops[i].link, declared->hops[i].spec);
    return !declared->entrance.zone || append_leg(platform, declared->entrance, to, route);
}

static inline bool append_route(const struct platform *platform, struct point from, struct point to,
                                struct route *route)
{
    if (from.zone != to.zone || !from.zone->cluster)
        return append_declared(platform, from, to, route);
    cluster_route(from.zone->cluster, from.index, to.index, route);
    return true;
}

bool platform_route(const struct platform *platform, uint32_t source, uint32_t destination,
                    struct route *route)
{
    route->count = 0;
    bool found = append_route(platform, platform_point_of(platform, source),
                              platform_point_of(platform, destination), route);

    if (route->count == 0 && source == destination) {
        route_add(route, LOOPBACK_LINK, &platform->loopback);
        return true;
    }
    if (!found)
        route->count = 0;
    return found;
}
