/* How a platform is held. Only for this folder and for `orrery platform`. */
#ifndef ORRERY_PLATFORM_STRUCTURE_H
#define ORRERY_PLATFORM_STRUCTURE_H

#include "base/map.h"
#include "base/memory.h"
#include "platform/names.h"
#include "platform/platform.h"

enum {
    LOOPBACK_LINK = 0,      /* the implicit one, which all hosts share */
    FIRST_ROUTER = 1 << 30, /* in `names`, a router's node; a host's node is its number */
};

/* A host, router or zone, as the zone that directly holds it numbers it. */
struct point {
    const struct zone *zone;
    uint32_t index;
};

enum routing {
    ROUTING_FULL,
    ROUTING_FLOYD,
    ROUTING_DIJKSTRA,
    ROUTING_CLUSTER,
    ROUTING_VIVALDI,
    ROUTING_NONE,
    ROUTING_WIFI,
    ROUTING_COMPUTED /* of a <cluster> */
};

enum member_kind {
    MEMBER_HOSTS,
    MEMBER_ROUTER,
    MEMBER_ZONE
};

/* In seconds. */
struct coordinates {
    double x, y, height;
};

/* The consecutive points that one element adds to a zone. */
struct member {
    enum member_kind kind;
    uint32_t first_index, count;
    long line;
    union {
        uint32_t first_host;
        const char *router_name;
        const struct zone *zone;
    };
    /* In a Cluster or Vivaldi zone, if they have a spec. Each further host has the next two links.
     */
    struct hop up, down;
    const struct coordinates *coordinates; /* or NULL */
    struct point gateway;                  /* of a zone inside a Vivaldi zone, if it has one */
};

struct zone {
    struct cluster *cluster; /* NULL unless the routing is computed */
    enum routing routing;
    uint32_t number; /* among all zones; the outermost, which stands for the file, is 0 */
    int depth;
    struct point place; /* in its parent; the outermost has none */
    const char *name;
    uint32_t point_count;
    bool has_bypasses;
    struct member *members;
    size_t member_count, member_capacity;
    struct declared_route **routes; /* as declared, each way apart, and without the bypasses */
    size_t route_count, route_capacity;
    struct graph *graph; /* of a Floyd or Dijkstra zone */
    struct hop backbone; /* of a Cluster zone, if it has a spec */
};

/* The hosts of one element. */
struct host_group {
    uint32_t first_host;
    struct point first_point;
    size_t first_run, run_count; /* in `names` */
    const struct host_spec *spec;
};

enum link_naming {
    NAMED_IN_FILE,
    NAMED_AFTER_HOST, /* in a cabinet */
    NAMED_CABLE,      /* this and the rest are in a cluster */
    NAMED_LIMITER,
    NAMED_LOOPBACK,
    NAMED_GREEN,
    NAMED_BLACK,
    NAMED_BLUE
};

/* Consecutive links that have one spec. */
struct link_group {
    uint32_t first, count; /* the count takes a split link as one */
    bool is_split;
    enum link_naming naming;
    const char *name;              /* its own, or its cluster's */
    const struct cluster *cluster; /* or NULL */
    uint32_t first_host;           /* of its cluster or cabinet */
    struct link_spec *spec;
    long line;
};

/* Bypasses between zones are keyed by the zones' numbers, and BETWEEN_ZONES is added to `zone`. */
struct route_key {
    uint32_t zone, source, destination;
};

enum {
    BETWEEN_ZONES = 1 << 30
};

struct declared_route {
    uint32_t source, destination; /* as in its key */
    struct point exit, entrance;  /* the gateways, for a route between zones */
    long line;
    size_t count;
    struct hop hops[];
};

struct platform {
    uint32_t host_count, link_count;
    struct host_group *groups; /* by first host */
    size_t group_count, group_capacity;
    struct link_group *link_groups; /* by first link */
    size_t link_group_count, link_group_capacity;
    struct zone **zones;
    size_t zone_count, zone_capacity;
    struct names names;
    struct map routes, bypasses;         /* from struct route_key to struct declared_route */
    struct map host_traits, link_traits; /* from their numbers */
    struct link_traits **watched_links;
    size_t watched_link_count, watched_link_capacity;
    struct profile **profiles;
    size_t profile_count, profile_capacity;
    struct link_spec loopback;
    const char *path;
    /* The first thing in the file that only SimGrid's engine can time, or NULL. */
    struct {
        const char *feature;
        long line;
    } foreign;
    void **blocks; /* all else that it owns */
    size_t block_count, block_capacity;
};

/* Makes `block` the platform's to free. */
void *platform_adopt(struct platform *platform, void *block);

const struct name_run *name_run_of(const struct platform *platform, uint32_t host);
struct member *member_at(struct point point);
const struct link_group *link_group_of(const struct platform *platform, uint32_t link);

/* The link's traits, which are made if it has none. */
struct link_traits *give_link_traits(struct platform *platform, uint32_t link);

/* By the name that platform_link_name() gives it. It goes through all groups, so it is slow. */
bool find_link(const struct platform *platform, const char *name, uint32_t *link);

static inline const struct host_group *group_of(const struct platform *platform, uint32_t host)
{
    const struct host_group *group = platform->groups;

    for (size_t count = platform->group_count; count > 1; count -= count / 2)
        if (group[count / 2].first_host <= host)
            group += count / 2;
    return group;
}

static inline uint32_t group_last_host(const struct platform *platform, size_t group)
{
    bool is_last = group + 1 == platform->group_count;

    return (is_last ? platform->host_count : platform->groups[group + 1].first_host) - 1;
}

static inline struct point platform_point_of(const struct platform *platform, uint32_t host)
{
    const struct host_group *group = group_of(platform, host);

    return (struct point){group->first_point.zone,
                          group->first_point.index + (host - group->first_host)};
}

static inline bool is_same_point(struct point a, struct point b)
{
    return a.zone == b.zone && a.index == b.index;
}

/* At any depth. */
static inline bool is_inside(struct point point, const struct zone *zone)
{
    while (point.zone && point.zone != zone)
        point = point.zone->place;
    return point.zone;
}

#endif
